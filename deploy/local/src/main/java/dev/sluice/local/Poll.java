package dev.sluice.local;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for something that gives no notice of its own. */
final class Poll {
  private static final long INTERVAL_MILLIS = 20;

  private Poll() {}

  /** Whether the condition came true in time. */
  static boolean within(Duration limit, BooleanSupplier condition) {
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      while (!condition.getAsBoolean()) {
        if (System.nanoTime() - start > limit.toNanos()) {
          return false;
        }
        try {
          Thread.sleep(INTERVAL_MILLIS);
        } catch (InterruptedException e) {
          // A test that timed out is interrupted, and must still stop its servers.
          interrupted = true;
        }
      }
      return true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  static void until(String what, BooleanSupplier condition) {
    Duration limit = Duration.ofSeconds(60);
    if (!within(limit, condition)) {
      throw new LocalStackException(
          "Gave up after " + limit.toSeconds() + " s of waiting until " + what);
    }
  }
}
