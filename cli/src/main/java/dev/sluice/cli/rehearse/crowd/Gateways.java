package dev.sluice.cli.rehearse.crowd;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.rehearse.check.Call;
import dev.sluice.cli.rehearse.check.Heard;
import dev.sluice.cli.rehearse.check.Stage;
import dev.sluice.common.model.Json;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientBuilder;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** The gateways behind a load balancer that takes them in turn. It runs on one event loop. */
public final class Gateways {
  private static final int CONNECT_MILLIS = 3000;
  private static final int ANSWER_MILLIS = 8000;
  private static final long SHUNNED_NANOS = Duration.ofMillis(250).toNanos();

  private final List<URI> urls;
  private final String authorization;
  private final HttpClient quick;
  private final HttpClient waiting;
  private final long[] shunnedUntil;
  private volatile IntPredicate ready = gateway -> true;
  private int turn;

  /**
   * Opens no connection yet.
   *
   * @param connections the most to one gateway, for each of two pools: calls that wait for the
   *     ledger have their own, so that they hold up no others
   */
  public Gateways(Vertx vertx, List<URI> urls, String serviceKey, int connections) {
    this.urls = List.copyOf(urls);
    authorization = "Bearer " + serviceKey;
    HttpClientOptions options =
        new HttpClientOptions().setConnectTimeout(CONNECT_MILLIS).setKeepAliveTimeout(20);
    PoolOptions pool = new PoolOptions().setHttp1MaxSize(connections);
    // A broken connection fails its request, and needs no line in the log as well.
    HttpClientBuilder clients =
        vertx
            .httpClientBuilder()
            .with(options)
            .with(pool)
            .withConnectHandler(
                connection -> connection.exceptionHandler(failure -> connection.close()));
    quick = clients.build();
    waiting = clients.build();
    shunnedUntil = new long[urls.size()];
    Arrays.fill(shunnedUntil, System.nanoTime());
  }

  /** From now on, sends only to the gateways that the test accepts by their place in the list. */
  public void routeBy(IntPredicate readiness) {
    ready = readiness;
  }

  public int size() {
    return urls.size();
  }

  URI url(int gateway) {
    return urls.get(gateway);
  }

  int next() {
    long now = System.nanoTime();
    for (int tries = 0; tries < urls.size(); tries++) {
      turn = (turn + 1) % urls.size();
      if (ready.test(turn) && shunnedUntil[turn] - now <= 0) {
        break;
      }
    }
    return turn;
  }

  /** Sends a request once. The future never fails: a broken connection is an answer too. */
  Future<Heard> send(int gateway, Request request) {
    URI url = urls.get(gateway);
    boolean tls = "https".equals(url.getScheme());
    RequestOptions options =
        new RequestOptions()
            .setMethod(HttpMethod.POST)
            .setSsl(tls)
            .setHost(url.getHost())
            .setPort(url.getPort() > 0 ? url.getPort() : tls ? 443 : 80)
            .setURI(url.getRawPath() + request.path())
            .setIdleTimeout(ANSWER_MILLIS);
    Call call = request.call();
    return (request.waits() ? waiting : quick)
        .request(options)
        .compose(
            connection -> {
              connection.putHeader(HttpHeaders.AUTHORIZATION, authorization);
              connection.putHeader(HttpHeaders.CONTENT_TYPE, "application/json");
              if (call.buys()) {
                connection.putHeader("Idempotency-Key", request.key());
                if (request.waits()) {
                  connection.putHeader("Prefer", "wait=5");
                }
              }
              return connection
                  .send(request.body())
                  .compose(
                      response ->
                          response.body().map(body -> read(call, response.statusCode(), body)))
                  .otherwise(failure -> shun(gateway, call, Heard.SILENCE));
            },
            failure -> Future.succeededFuture(shun(gateway, call, Heard.NOT_SENT)));
  }

  private Heard shun(int gateway, Call call, int status) {
    shunnedUntil[gateway] = System.nanoTime() + SHUNNED_NANOS;
    return new Heard(call, status, "", null, null);
  }

  private static Heard read(Call call, int status, Buffer body) {
    try {
      JsonNode json = Json.read(body.getBytes());
      JsonNode reservation = status / 100 == 2 ? json : json.path("reservation");
      String code = json.path("code").asText().intern();
      return reservation.isMissingNode()
          ? new Heard(call, status, code, null, null)
          : new Heard(
              call,
              status,
              code,
              reservation.required("id").asText(),
              Stage.named(reservation.required("status").asText()));
    } catch (UncheckedIOException | IllegalArgumentException e) {
      // A proxy in front of a gateway that is down answers in its own words.
      boolean proxy = status >= 502 && status <= 504;
      return new Heard(call, proxy ? Heard.SILENCE : status, proxy ? "" : "unreadable", null, null);
    }
  }
}
