package dev.sluice.bench;

import java.util.Locale;

/** What is measured. A Spring baseline's name is also its profile. */
enum Contender {
  SLUICE("Sluice", 60),
  RECIPE("The usual recipe", 120),
  UPDATE("Guarded UPDATE", 40),
  LOCK("Redisson lock", 50),
  NGINX("nginx, constant reply", 1);

  final String title;
  final int warmUpSeconds;

  Contender(String title, int warmUpSeconds) {
    this.title = title;
    this.warmUpSeconds = warmUpSeconds;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
