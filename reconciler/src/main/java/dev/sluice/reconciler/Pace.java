package dev.sluice.reconciler;

import com.google.common.collect.Comparators;
import dev.sluice.common.runtime.Async;
import dev.sluice.reserver.Gate;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Slows an audit down while its lane is selling, so that it takes a small share of the stores. */
final class Pace {
  private static final int REST_PER_WORK = 7;
  private static final Duration LONGEST_REST = Duration.ofMillis(250);
  private static final long STILL_BUSY_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

  private final Gate gate;
  private long version;
  private long workingSince = System.nanoTime();
  private long busyUntil = workingSince;

  Pace(Gate gate) {
    this.gate = gate;
    version = Async.join(gate.version());
  }

  /** Call it after each piece of work. */
  void rest() {
    long seen = Async.join(gate.version());
    long now = System.nanoTime();
    if (seen != version) {
      version = seen;
      busyUntil = now + STILL_BUSY_NANOS;
    }
    if (busyUntil - now > 0) {
      Async.sleep(
          Comparators.min(LONGEST_REST, Duration.ofNanos((now - workingSince) * REST_PER_WORK)));
    }
    workingSince = System.nanoTime();
  }
}
