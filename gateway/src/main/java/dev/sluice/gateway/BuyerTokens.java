package dev.sluice.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSVerifier;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jose.util.Base64URL;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Names;
import dev.sluice.common.model.Problem;
import dev.sluice.common.runtime.Reply;
import dev.sluice.common.runtime.SettingError;
import dev.sluice.common.runtime.Settings;
import java.io.UncheckedIOException;
import java.text.ParseException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Verifies buyers' JSON Web Tokens, by a shared secret or by the issuer's published keys. */
final class BuyerTokens implements AutoCloseable {
  private static final String UNKNOWN = "This is neither a service key nor a buyer's token.";
  private static final String FORGED = "The token's signature is wrong, or its key is unknown.";
  private static final long NOT_BEFORE_SLACK_SECONDS = 60;

  private final @Nullable JWSVerifier secret;
  private final @Nullable PublishedKeys published;
  private final @Nullable String issuer;
  private final @Nullable String audience;

  /** All of an issuer's tokens start alike, so the last header is kept. */
  private volatile @Nullable JWSHeader lastHeader;

  private record Token(JWSHeader header, String text, int payloadAt, int signatureAt) {
    boolean signedBy(JWSVerifier verifier) {
      try {
        byte[] signed = text.substring(0, signatureAt - 1).getBytes(ISO_8859_1);
        return verifier.verify(header, signed, new Base64URL(text.substring(signatureAt)));
      } catch (JOSEException | RuntimeException e) {
        return false;
      }
    }

    JsonNode claims() {
      try {
        return Json.read(Base64.getUrlDecoder().decode(text.substring(payloadAt, signatureAt - 1)));
      } catch (IllegalArgumentException | UncheckedIOException e) {
        throw unauthorized("The token's claims are not JSON.");
      }
    }
  }

  BuyerTokens(Settings settings) {
    issuer = settings.optional("SLUICE_JWT_ISSUER").orElse(null);
    audience = settings.optional("SLUICE_JWT_AUDIENCE").orElse(null);
    secret = settings.optional("SLUICE_JWT_SECRET").map(BuyerTokens::verifier).orElse(null);
    Optional<String> url = settings.optional(PublishedKeys.SETTING);
    if (url.isPresent() && audience == null) {
      throw new SettingError(
          "SLUICE_JWT_AUDIENCE",
          "is not set; a JWKS URL needs it, or any token of that issuer would do");
    }
    published = url.map(PublishedKeys::new).orElse(null);
  }

  /** Goes on with the token's buyer, at once unless its key has to be fetched. */
  void verify(String text, Exchange exchange, EventLoop loop, Consumer<String> next) {
    Token token = parse(text);
    if (JWSAlgorithm.Family.HMAC_SHA.contains(token.header().getAlgorithm())) {
      next.accept(buyer(token, secret != null && token.signedBy(secret)));
      return;
    }
    PublishedKeys keys = published;
    if (keys == null) {
      throw unauthorized(FORGED);
    }
    Consumer<Token> check =
        known ->
            next.accept(buyer(known, keys.verify(known.header(), known.text(), known::signedBy)));
    if (keys.has(token.header())) {
      check.accept(token);
    } else if (exchange.admit()) {
      loop.when(
          keys.refresh(),
          fresh -> exchange.guard(check, token),
          failure ->
              exchange.send(
                  Reply.of(
                      Code.UNAVAILABLE,
                      "The token's key could not be fetched. Nothing happened.")));
    }
  }

  private Token parse(String text) {
    int payloadAt = text.indexOf('.') + 1;
    int signatureAt = text.indexOf('.', payloadAt) + 1;
    if (signatureAt == 0 || text.indexOf('.', signatureAt) >= 0) {
      throw unauthorized(UNKNOWN);
    }
    String encoded = text.substring(0, payloadAt - 1);
    JWSHeader header = lastHeader;
    if (header == null || !header.getParsedBase64URL().toString().equals(encoded)) {
      try {
        header = JWSHeader.parse(new Base64URL(encoded));
      } catch (ParseException | RuntimeException e) {
        throw unauthorized(UNKNOWN);
      }
      lastHeader = header;
    }
    return new Token(header, text, payloadAt, signatureAt);
  }

  /** The claims are read here because Nimbus rounds a long numeric subject, merging buyers. */
  private String buyer(Token token, boolean signed) {
    if (!signed) {
      throw unauthorized(FORGED);
    }
    JsonNode claims = token.claims();
    double now = System.currentTimeMillis() / 1000.0;
    if (!claims.path("exp").isNumber()) {
      throw unauthorized("The token has no exp.");
    }
    if (claims.path("exp").doubleValue() <= now) {
      throw unauthorized("The token has expired.");
    }
    if (claims.path("nbf").doubleValue() > now + NOT_BEFORE_SLACK_SECONDS) {
      throw unauthorized("The token is not valid yet.");
    }
    if (issuer != null && !issuer.equals(claims.path("iss").textValue())) {
      throw unauthorized("The token is from another issuer.");
    }
    JsonNode meantFor = claims.path("aud");
    if (audience != null
        && !Iterables.any(
            meantFor.isArray() ? meantFor : List.of(meantFor),
            one -> one.isTextual() && one.textValue().equals(audience))) {
      throw unauthorized("The token is for another audience.");
    }
    JsonNode subject = claims.path("sub");
    try {
      return Names.check(
          "The token's sub",
          subject.isTextual() || subject.isIntegralNumber() ? subject.asText() : "");
    } catch (Problem e) {
      throw unauthorized(e.detail());
    }
  }

  private static JWSVerifier verifier(String secret) {
    try {
      return new MACVerifier(secret);
    } catch (JOSEException e) {
      throw new SettingError("SLUICE_JWT_SECRET", "must be at least 32 bytes long");
    }
  }

  private static Problem unauthorized(String detail) {
    return new Problem(Code.UNAUTHORIZED, detail);
  }

  @Override
  public void close() {
    if (published != null) {
      published.close();
    }
  }
}
