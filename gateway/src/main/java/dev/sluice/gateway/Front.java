package dev.sluice.gateway;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.runtime.Connections;
import dev.sluice.common.runtime.Http;
import dev.sluice.common.runtime.Settings;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpServer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One event loop's HTTP server. */
final class Front extends VerticleBase {
  private static final Duration LAST_ANSWERS = Duration.ofSeconds(7);

  private final Services services;
  private final int freePort;
  private volatile @Nullable Running running;

  private record Running(
      EventLoop loop, Connections connections, SaleDirectory sales, HttpServer server) {}

  /** Servers that ask for any port get the same one if they have the same {@code group}, from 1. */
  Front(Services services, int group) {
    this.freePort = -group;
    this.services = services;
  }

  @Override
  public Future<?> start() {
    GatewaySettings settings = services.settings();
    EventLoop loop = new EventLoop(context, services);
    Connections connections =
        new Connections(
            vertx, services.meters().connections, settings.maxConnections(), settings.idle());
    SaleDirectory sales = new SaleDirectory(loop);
    Routes routes = new Routes(loop, sales);
    HttpServer server =
        vertx
            .createHttpServer(Http.options())
            .connectionHandler(connections::accept)
            .requestHandler(
                request -> {
                  services.cors().allow(request);
                  Connections.Client client = connections.admit(request);
                  if (client != null) {
                    routes.handle(new Exchange(request, client, services));
                  }
                });
    running = new Running(loop, connections, sales, server);
    Settings.Address address = settings.listen();

    return Http.listen(
        server,
        address.port() == 0
            ? new Settings.Address(address.setting(), address.host(), freePort)
            : address);
  }

  @Override
  public Future<?> stop() {
    Running parts = requireNonNull(running);
    parts.loop().drain();
    return parts.server().shutdown(LAST_ANSWERS);
  }

  int port() {
    return requireNonNull(running).server().actualPort();
  }

  boolean hasCatalog() {
    return requireNonNull(running).sales().sound();
  }

  void drain() {
    Running parts = requireNonNull(running);
    parts.loop().execute(parts.connections()::drain);
  }
}
