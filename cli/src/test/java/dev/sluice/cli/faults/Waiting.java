package dev.sluice.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import dev.sluice.common.runtime.Async;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Waits for what may never come. */
final class Waiting {
  private Waiting() {}

  static boolean within(int seconds, BooleanSupplier condition) {
    Stopwatch waited = Stopwatch.createStarted();
    while (!condition.getAsBoolean()) {
      if (waited.elapsed(TimeUnit.SECONDS) >= seconds) {
        return false;
      }
      Async.sleep(Duration.ofMillis(Math.min(100, 2 + waited.elapsed(TimeUnit.MILLISECONDS) / 10)));
    }
    return true;
  }

  /** Whether the figure rises by at least the amount within ten seconds. */
  static boolean rises(long amount, LongSupplier figure) {
    long start = figure.getAsLong();
    return within(10, () -> figure.getAsLong() >= start + amount);
  }

  static void until(String what, BooleanSupplier condition) {
    assertThat(within(90, condition)).as("within 90 s, %s", what).isTrue();
  }

  /** Runs the jobs side by side, and returns when all have ended, even if one has failed. */
  static void sideBySide(Stream<Runnable> jobs) {
    Async.join(
        CompletableFuture.allOf(
            jobs.map(
                    job ->
                        CompletableFuture.runAsync(job, task -> new Thread(task, "fault").start()))
                .toArray(CompletableFuture[]::new)));
  }
}
