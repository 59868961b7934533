package dev.sluice.gateway;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.common.queue.CommandSender;
import dev.sluice.common.queue.KafkaSettings;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Http;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Resources;
import dev.sluice.common.runtime.Role;
import dev.sluice.common.runtime.Settings;
import dev.sluice.reserver.Redis;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The gateway role. It never opens PostgreSQL. */
public final class Gateway implements Role {
  private final Resources resources = new Resources();
  private final List<Front> fronts = new CopyOnWriteArrayList<>();
  private final Services services;
  private final int port;
  private volatile boolean draining;
  private volatile boolean warm;

  public Gateway(Settings environment, Metrics metrics) {
    try {
      GatewaySettings settings = GatewaySettings.read(environment);
      KafkaSettings kafka = new KafkaSettings(environment);
      Callers callers = resources.add(new Callers(environment));
      Cors cors = new Cors(environment);
      Redis redis = resources.add(new Redis(environment));
      CommandSender sender = resources.add(new CommandSender(kafka));
      Meters meters = new Meters(metrics);
      services = new Services(settings, redis, sender, callers, cors, meters);
      metrics.gauge(
          Metrics.labelled("breaker_open", "store", "kafka"), () -> sender.available() ? 0 : 1);
      metrics.gauge(
          Metrics.labelled("breaker_open", "store", "redis"),
          () -> redis.connected() && !meters.breakerOpen() ? 0 : 1);

      Vertx vertx = Http.vertx(settings.threads());
      resources.onClose(() -> vertx.close().await());
      vertx
          .deployVerticle(this::front, new DeploymentOptions().setInstances(settings.threads()))
          .await();
      port = fronts.get(0).port();

      warm = settings.warmUp().isZero();
      if (!warm) {
        WarmUp warmUp = new WarmUp(environment);
        ExecutorService thread = Executors.newSingleThreadExecutor(Async.threads("warm-up"));
        thread.execute(() -> warmUp(warmUp, vertx));
        resources.onClose(
            () -> {
              thread.shutdownNow();
              var unused =
                  Uninterruptibles.awaitTerminationUninterruptibly(thread, Duration.ofSeconds(2));
            });
      }
    } catch (RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  public int port() {
    return port;
  }

  /** Fails readiness and asks clients to go elsewhere, but goes on answering them. */
  public void drain() {
    draining = true;
    fronts.forEach(Front::drain);
  }

  @Override
  public Optional<String> notReady() {
    if (draining) {
      return Optional.of("draining");
    }
    return storeTrouble().or(() -> warm ? Optional.empty() : Optional.of("warming up"));
  }

  @Override
  public void close() {
    draining = true;
    resources.close();
  }

  private void warmUp(WarmUp warmUp, Vertx vertx) {
    while (!draining && storeTrouble().isPresent()) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
    if (!draining) {
      warmUp.run(vertx, services.sender(), services.settings().warmUp());
      warm = true;
    }
  }

  private Optional<String> storeTrouble() {
    if (!services.redis().connected()) {
      return Optional.of("Redis is not reachable");
    }
    if (!fronts.stream().allMatch(Front::hasCatalog)) {
      return Optional.of("Redis has no catalog; run sluice migrate, or start a reconciler");
    }
    return services.sender().available()
        ? Optional.empty()
        : Optional.of("Kafka is not taking commands");
  }

  private Front front() {
    Front front = new Front(services, 1);
    fronts.add(front);
    return front;
  }
}
