package dev.sluice.gateway;

import java.util.concurrent.TimeUnit;

/** Tells a crowd from light traffic. Only a crowd is ever answered from memory. */
final class Heat {
  private static final long WINDOW_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final int CROWD = 32;

  private long windowStart = System.nanoTime();
  private int count;
  private boolean wasCrowd;

  /** Counts one request, and says whether it is part of a crowd. */
  boolean crowd(long now) {
    if (now - windowStart >= WINDOW_NANOS) {
      wasCrowd = count >= CROWD && now - windowStart < 2 * WINDOW_NANOS;
      windowStart = now;
      count = 0;
    }
    return ++count >= CROWD || wasCrowd;
  }
}
