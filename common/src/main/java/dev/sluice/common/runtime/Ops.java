package dev.sluice.common.runtime;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.Optional;
import java.util.function.Supplier;

/** The ops address: {@code /healthz}, {@code /readyz} and {@code /metrics}. */
public final class Ops implements AutoCloseable {
  private final Vertx vertx = Http.vertx(1);
  private final Metrics metrics;
  private final Supplier<Optional<String>> notReady;
  private final int port;

  /** Starts serving. Its event loop is its own, so probes are answered while a role is busy. */
  public Ops(Settings.Address address, Metrics metrics, Supplier<Optional<String>> notReady) {
    this.metrics = metrics;
    this.notReady = notReady;
    JvmMetrics.register(metrics);
    try {
      HttpServer server = vertx.createHttpServer(Http.options().setIdleTimeout(120));
      port = Http.listen(server.requestHandler(this::handle), address).await().actualPort();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public int port() {
    return port;
  }

  private void handle(HttpServerRequest request) {
    HttpServerResponse response =
        request.response().putHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    switch (request.path()) {
      case "/healthz" -> response.end("ok\n");
      case "/readyz" -> {
        Optional<String> reason = notReady.get();
        response.setStatusCode(reason.isEmpty() ? 200 : 503).end(reason.orElse("ready") + "\n");
      }
      case "/metrics" -> response.end(metrics.scrape());
      default -> response.setStatusCode(404).end("Try /healthz, /readyz or /metrics.\n");
    }
  }

  @Override
  public void close() {
    vertx.close().await();
  }
}
