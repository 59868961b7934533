package dev.sluice.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Role;
import java.util.concurrent.atomic.AtomicBoolean;

/** One role of a {@link Shop}, with metrics of its own. Closing it twice is harmless. */
public final class Node implements AutoCloseable {
  private final Role role;
  private final Metrics metrics;
  private final Api api;
  private final AtomicBoolean closed = new AtomicBoolean();

  Node(Role role, Metrics metrics, Api api) {
    this.role = role;
    this.metrics = metrics;
    this.api = api;
  }

  /** The sum of the series of a scrape that have this name, which may include labels. */
  public static double metric(String scrape, String name) {
    return scrape
        .lines()
        .filter(
            line ->
                line.startsWith("sluice_" + name + " ") || line.startsWith("sluice_" + name + "{"))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  public double metric(String name) {
    return metric(metrics.scrape(), name);
  }

  public Metrics metrics() {
    return metrics;
  }

  public Role role() {
    return role;
  }

  /** A client with the service key for a gateway, or with the admin key for an admin. */
  public Api api() {
    return requireNonNull(api, "This role has no API");
  }

  public boolean running() {
    return !closed.get();
  }

  public Node awaitReady() {
    Shop.eventually(() -> assertThat(role.notReady()).isEmpty());
    return this;
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      role.close();
    }
  }
}
