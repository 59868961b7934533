package dev.sluice.cli.faults;

import java.util.List;

/** A role or a store. */
enum Part {
  GATEWAY("gateway"),
  WORKER("worker"),
  RECONCILER("reconciler"),
  ADMIN("admin"),
  REDIS("Redis"),
  KAFKA("Kafka"),
  POSTGRES("PostgreSQL");

  static final List<Part> ROLES = List.of(GATEWAY, WORKER, RECONCILER, ADMIN);

  private final String title;

  Part(String title) {
    this.title = title;
  }

  /** The stores that this role talks to. */
  List<Part> stores() {
    return this == GATEWAY ? List.of(REDIS, KAFKA) : List.of(REDIS, KAFKA, POSTGRES);
  }

  @Override
  public String toString() {
    return title;
  }
}
