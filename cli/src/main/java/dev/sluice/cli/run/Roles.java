package dev.sluice.cli.run;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import dev.sluice.admin.Admin;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Ops;
import dev.sluice.common.runtime.Resources;
import dev.sluice.common.runtime.Role;
import dev.sluice.common.runtime.Settings;
import dev.sluice.gateway.Gateway;
import java.net.URI;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The roles of one process, and the ops address that speaks for them. */
final class Roles implements AutoCloseable {
  private final Resources resources = new Resources();
  private final Metrics metrics = new Metrics();
  private final List<Role> running = new CopyOnWriteArrayList<>();
  private final Map<String, URI> addresses = new TreeMap<>();
  private final Duration drainTime;
  private volatile @Nullable String passingThrough = "starting";

  Roles(Set<RoleName> names, Settings settings) {
    drainTime = settings.seconds("SLUICE_DRAIN_SECONDS", 0, 2);
    try {
      Settings.Address ops = settings.address("SLUICE_OPS_LISTEN", 9090);
      listens("ops", ops, resources.add(new Ops(ops, metrics, this::notReady)).port());
      for (RoleName name : EnumSet.copyOf(names)) {
        Role role = resources.add(name.start(settings, metrics));
        running.add(role);
        if (role instanceof Gateway gateway) {
          listens("gateway", settings.address("SLUICE_GATEWAY_LISTEN", 0), gateway.port());
        } else if (role instanceof Admin admin) {
          listens("admin", settings.address("SLUICE_ADMIN_LISTEN", 0), admin.port());
        }
      }
      passingThrough = null;
    } catch (RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  private void listens(String name, Settings.Address address, int port) {
    addresses.put(name, URI.create("http://" + HostAndPort.fromParts(address.host(), port)));
  }

  /** The address of "gateway", "admin" or "ops". */
  URI address(String name) {
    return requireNonNull(addresses.get(name), name);
  }

  String describe() {
    return Stream.of("gateway", "admin", "ops")
        .filter(addresses::containsKey)
        .map(name -> name + " " + address(name))
        .collect(Collectors.joining(", "));
  }

  Metrics metrics() {
    return metrics;
  }

  Optional<String> notReady() {
    return Optional.ofNullable(passingThrough)
        .or(() -> running.stream().flatMap(role -> role.notReady().stream()).findFirst());
  }

  /** Fails readiness, and goes on serving while load balancers take notice. */
  void drain() {
    passingThrough = "stopping";
    for (Role role : running) {
      if (role instanceof Gateway gateway) {
        gateway.drain();
      }
    }
    if (addresses.containsKey("gateway") || addresses.containsKey("admin")) {
      Async.sleep(drainTime);
    }
  }

  @Override
  public void close() {
    passingThrough = "stopping";
    resources.close();
  }
}
