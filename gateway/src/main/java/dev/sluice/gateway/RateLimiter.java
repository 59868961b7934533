package dev.sluice.gateway;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sluice.common.runtime.Settings;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Limits each buyer's requests to one gateway. A buyer's whole state is one time. */
final class RateLimiter {
  private static final int REMEMBERED = 100_000;

  private final long interval;
  private final long burst;

  /** When each buyer's allowance would be whole again. A flooder is never the one evicted. */
  private final Cache<String, AtomicLong> wholeAt =
      Caffeine.newBuilder().maximumSize(REMEMBERED).executor(Runnable::run).build();

  RateLimiter(Settings settings) {
    interval =
        TimeUnit.SECONDS.toNanos(1) / settings.integer("SLUICE_RATE_LIMIT", 1, 1_000_000, 20);
    burst = interval * settings.integer("SLUICE_RATE_BURST", 1, 1_000_000, 50);
  }

  boolean allows(String buyer, long now) {
    AtomicLong whole = wholeAt.get(buyer, fresh -> new AtomicLong(now));
    while (true) {
      long seen = whole.get();
      long owed = Math.max(0, seen - now) + interval;
      if (owed > burst) {
        return false;
      }
      if (whole.compareAndSet(seen, now + owed)) {
        return true;
      }
    }
  }
}
