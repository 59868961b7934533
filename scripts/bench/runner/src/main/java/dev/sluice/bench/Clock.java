package dev.sluice.bench;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Timing and waiting. */
final class Clock {
  static final Duration PATIENCE = Duration.ofMinutes(5);

  private final long start = System.nanoTime();

  /** The time since this clock was made. */
  double seconds() {
    return (System.nanoTime() - start) / 1e9;
  }

  static void until(String what, Callable<Boolean> condition) throws Exception {
    Clock clock = new Clock();
    while (!condition.call()) {
      BenchFailure.require(
          clock.seconds() < PATIENCE.toSeconds(), "Gave up waiting until %s.", what);
      Thread.sleep(20);
    }
  }
}
