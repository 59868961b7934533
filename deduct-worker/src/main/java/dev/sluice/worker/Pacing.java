package dev.sluice.worker;

import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Spaces transactions out under a stream of purchases. A transaction has a cost for each lane that
 * is the same for one purchase as for a thousand, and these buyers have their 202 already. Light
 * traffic and a backlog are not paced. Times are those of {@link System#nanoTime}.
 */
final class Pacing {
  /** The shortest spacing, and the longest pause between two looks at the log. */
  static final Duration STEP = Duration.ofMillis(80);

  private static final Duration LONGEST = Duration.ofMillis(400);
  private static final long NANOS_A_LANE = TimeUnit.MICROSECONDS.toNanos(600);

  /** The fewest commands in one step that make a stream. */
  private static final int STREAM = 200;

  private long windowStart;
  private int inWindow;
  private long next;

  Pacing(long now) {
    windowStart = now;
    next = now;
  }

  /** How long to wait before the next look at the log. Zero once a transaction is due. */
  Duration pause(long now) {
    return Duration.ofNanos(Longs.constrainToRange(next - now, 0, STEP.toNanos()));
  }

  /**
   * Notes a transaction that starts now.
   *
   * @param urgent whether a client waits for any of its commands, or a backlog behind them
   */
  void started(long now, int commands, int lanes, boolean urgent) {
    if (now - windowStart > STEP.toNanos()) {
      windowStart = now;
      inWindow = 0;
    }
    inWindow += commands;
    long spacing = Math.min(LONGEST.toNanos(), STEP.toNanos() + lanes * NANOS_A_LANE);
    next = inWindow >= STREAM && !urgent ? now + spacing : now;
  }
}
