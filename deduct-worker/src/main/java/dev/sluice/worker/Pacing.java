package dev.sluice.worker;

import java.util.concurrent.TimeUnit;

/**
 * Spaces transactions out under a stream of purchases. A transaction has a cost for each lane that
 * is the same for one purchase as for a thousand, and these buyers have their 202 already. A
 * backlog, light traffic, and any command that a client waits for are never held back.
 */
final class Pacing {
  private static final long SHORTEST_NANOS = TimeUnit.MILLISECONDS.toNanos(80);
  private static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(400);
  private static final long NANOS_A_LANE = TimeUnit.MICROSECONDS.toNanos(600);

  /** The fewest commands in the shortest pause that make a stream. */
  private static final int STREAM = 200;

  private long windowStart = System.nanoTime();
  private int inWindow;
  private long spacing;

  /** How far apart transactions should start now, or 0. */
  long nanos() {
    return spacing;
  }

  void saw(Batch batch) {
    long now = System.nanoTime();
    if (now - windowStart > SHORTEST_NANOS) {
      windowStart = now;
      inWindow = 0;
    }
    inWindow += batch.commands();
    boolean paced = inWindow >= STREAM && !batch.urgent();
    spacing = paced ? Math.min(LONGEST_NANOS, SHORTEST_NANOS + batch.lanes() * NANOS_A_LANE) : 0;
  }
}
