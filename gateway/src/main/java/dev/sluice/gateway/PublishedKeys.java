package dev.sluice.gateway;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Preconditions;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSVerifier;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Loop;
import dev.sluice.common.runtime.SettingError;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.text.ParseException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The keys at a JWKS URL. They are fetched every five minutes and when a token names a new one, but
 * at most once a second, and never on an event loop. Known keys go on working through an outage.
 */
final class PublishedKeys implements AutoCloseable {
  static final String SETTING = "SLUICE_JWKS_URL";

  private static final Duration TIMEOUT = Duration.ofSeconds(3);
  private static final long SPACING_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final HttpClient http =
      HttpClient.newBuilder()
          .connectTimeout(TIMEOUT)
          .followRedirects(HttpClient.Redirect.NORMAL)
          .build();
  private final HttpRequest request;
  private final Loop fetching = Loop.every("Fetching the JWKS", Duration.ofMinutes(5), this::fetch);
  private final AtomicReference<CompletableFuture<Boolean>> next =
      new AtomicReference<>(new CompletableFuture<>());

  /** Public-key checks are slow, and a buyer sends one token many times. */
  private final Cache<String, JWK> verified =
      Caffeine.newBuilder()
          .maximumWeight(32 << 20)
          .weigher((String token, JWK key) -> token.length() + 128)
          .build();

  private volatile Map<JWK, JWSVerifier> keys = Map.of();
  private long fetchedAt = System.nanoTime() - SPACING_NANOS;

  PublishedKeys(String url) {
    try {
      request = HttpRequest.newBuilder(URI.create(url)).timeout(TIMEOUT).build();
    } catch (IllegalArgumentException e) {
      throw new SettingError(SETTING, "must be an https:// or http:// URL");
    }
    fetching.start();
  }

  boolean has(JWSHeader header) {
    return candidates(header).findAny().isPresent();
  }

  boolean verify(JWSHeader header, String token, Predicate<JWSVerifier> signedBy) {
    JWK known = verified.getIfPresent(token);
    if (known != null && candidates(header).anyMatch(key -> key.getKey().equals(known))) {
      return true;
    }
    Optional<JWK> signer =
        candidates(header)
            .filter(key -> signedBy.test(key.getValue()))
            .map(Map.Entry::getKey)
            .findFirst();
    signer.ifPresent(key -> verified.put(token, key));
    return signer.isPresent();
  }

  /** Completes after a fetch that starts later than this call, or fails in four seconds. */
  CompletableFuture<Boolean> refresh() {
    CompletableFuture<Boolean> shared = requireNonNull(next.get());
    fetching.wake();
    return shared.copy().orTimeout(TIMEOUT.toSeconds() + 1, TimeUnit.SECONDS);
  }

  private Stream<Map.Entry<JWK, JWSVerifier>> candidates(JWSHeader header) {
    JWKMatcher matcher = JWKMatcher.forJWSHeader(header);
    return keys.entrySet().stream().filter(key -> matcher != null && matcher.matches(key.getKey()));
  }

  private void fetch() {
    Async.sleep(Duration.ofNanos(fetchedAt + SPACING_NANOS - System.nanoTime()));
    fetchedAt = System.nanoTime();
    CompletableFuture<Boolean> waiting = next.getAndSet(new CompletableFuture<>());
    try {
      keys = download();
      waiting.complete(true);
    } catch (RuntimeException e) {
      waiting.completeExceptionally(e);
      throw e;
    }
  }

  private Map<JWK, JWSVerifier> download() {
    var exchange = http.sendAsync(request, HttpResponse.BodyHandlers.ofString());
    try {
      HttpResponse<String> response =
          Async.join(exchange.copy().orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS));
      Preconditions.checkState(
          response.statusCode() == 200, "the server answered %s", response.statusCode());
      Map<JWK, JWSVerifier> found = new HashMap<>();
      for (JWK key : JWKSet.parse(response.body()).getKeys()) {
        if (key instanceof RSAKey rsa) {
          found.put(key, new RSASSAVerifier(rsa));
        } else if (key instanceof ECKey curve) {
          found.put(key, new ECDSAVerifier(curve));
        }
      }
      return found;
    } catch (ParseException | JOSEException e) {
      throw new IllegalStateException("the answer is not a key set: " + e.getMessage());
    } finally {
      exchange.cancel(true);
    }
  }

  @Override
  public void close() {
    fetching.close();
  }
}
