package dev.sluice.cli.run;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Resources;
import dev.sluice.common.runtime.Settings;
import dev.sluice.local.LocalStack;
import dev.sluice.local.Programs;
import dev.sluice.reconciler.Migration;
import dev.sluice.reconciler.Rebuild;
import dev.sluice.reconciler.Stores;
import java.net.URI;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Redis, Kafka and PostgreSQL on this machine, migrated, with every role running in this JVM. */
public final class LocalDeployment implements AutoCloseable {
  private static final Duration START_TIME = Duration.ofMinutes(2);

  private final Resources resources = new Resources();
  private final LocalStack stack;
  private final LocalKeys keys;
  private final Settings settings;
  private final Roles roles;

  /** Takes over the stack, and returns once every role is ready and every sale can sell. */
  LocalDeployment(LocalStack stack, Settings given) {
    this.stack = resources.add(stack);
    try {
      keys = LocalKeys.keptIn(stack.dataDir());
      settings =
          given
              .with(stack.environment())
              .with(Map.of("SLUICE_KAFKA_CONFIG", "", "SLUICE_REDIS_CA", ""))
              .with(keys.addedTo(given));
      Migration.run(settings);
      roles = resources.add(new Roles(EnumSet.allOf(RoleName.class), settings));
      awaitReady(roles);
      openGates();
    } catch (RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  /** A deployment on free ports that leaves nothing behind. The map holds further settings. */
  public static LocalDeployment temporary(Map<String, String> settings) {
    Programs.installMissing();
    Map<String, String> anyPort =
        Maps.toMap(
            List.of("SLUICE_GATEWAY_LISTEN", "SLUICE_ADMIN_LISTEN", "SLUICE_OPS_LISTEN"),
            name -> "127.0.0.1:0");
    return new LocalDeployment(LocalStack.temporary(), new Settings(settings).with(anyPort));
  }

  private static void awaitReady(Roles roles) {
    Stopwatch waited = Stopwatch.createStarted();
    for (Optional<String> why = roles.notReady(); why.isPresent(); why = roles.notReady()) {
      if (waited.elapsed().compareTo(START_TIME) > 0) {
        throw Failure.cannotRun("Sluice did not become ready: " + why.get());
      }
      Async.sleep(Duration.ofMillis(50));
    }
  }

  /** Redis has been restarted, which closes the gates of an earlier run. */
  private void openGates() {
    try (Stores stores = new Stores(settings, new Metrics(), "start")) {
      Rebuild rebuild = new Rebuild(stores, START_TIME);
      stores.ledger().liveLanes().forEach(lane -> rebuild.ensureOpen(lane.id()));
    }
  }

  public URI gateway() {
    return roles.address("gateway");
  }

  public URI admin() {
    return roles.address("admin");
  }

  public URI ops() {
    return roles.address("ops");
  }

  public String serviceKey() {
    return keys.service();
  }

  public String adminKey() {
    return keys.admin();
  }

  public String jwtSecret() {
    return settings.optional("SLUICE_JWT_SECRET").orElseThrow();
  }

  /** What points another process at this deployment. It holds none of the user's own secrets. */
  public Map<String, String> environment() {
    Map<String, String> environment = new TreeMap<>(stack.environment());
    environment.put("SLUICE_NAMESPACE", settings.namespace());
    environment.put("SLUICE_ADMIN_URL", admin().toString());
    environment.put("SLUICE_SERVICE_KEY", serviceKey());
    environment.put("SLUICE_ADMIN_KEY", adminKey());
    if (jwtSecret().equals(keys.jwt())) {
      environment.put("SLUICE_JWT_SECRET", keys.jwt());
    }
    return environment;
  }

  public Settings settings() {
    return settings.with(environment());
  }

  public Metrics metrics() {
    return roles.metrics();
  }

  /** Stops the roles, then the stores. */
  @Override
  public void close() {
    resources.close();
  }
}
