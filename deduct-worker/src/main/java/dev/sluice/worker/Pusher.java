package dev.sluice.worker;

import static java.util.Objects.requireNonNull;

import com.codahale.metrics.Counter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Journal;
import dev.sluice.common.model.Status;
import dev.sluice.common.runtime.Loop;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.reserver.Follower;
import dev.sluice.reserver.Redis;
import dev.sluice.reserver.Unavailable;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.slf4j.LoggerFactory;

/** Sends committed entries to their gates, and never makes its caller wait for Redis. */
final class Pusher implements AutoCloseable {
  /** Past this many unanswered changes, gates are left to catch up from the journal. */
  private static final int IN_FLIGHT = 60_000;

  private final Redis redis;
  private final Journal journal;
  private final Map<Status, Counter> changes;
  private final LoadingCache<Long, Follower> followers;
  private final Semaphore room = new Semaphore(IN_FLIGHT);
  private final Set<Long> behind = ConcurrentHashMap.newKeySet();
  private final Loop catchingUp =
      Loop.every("Catching gates up", Duration.ofMillis(250), this::catchUp);

  Pusher(Redis redis, Journal journal, Metrics metrics) {
    this.redis = redis;
    this.journal = journal;
    changes =
        Maps.toMap(
            EnumSet.complementOf(EnumSet.of(Status.QUEUED)),
            status -> metrics.counter(Metrics.labelled("changes_total", "status", status.wire())));
    followers =
        CacheBuilder.newBuilder().maximumSize(10_000).build(CacheLoader.from(this::follower));
    catchingUp.start();
  }

  void push(Entry entry) {
    entry
        .changes()
        .forEach(change -> requireNonNull(changes.get(change.reservation().status())).inc());
    long lane = entry.lane();
    int weight = weight(entry);
    if (!room.tryAcquire(weight)) {
      fellBehind(lane);
      return;
    }
    var unused =
        followers
            .getUnchecked(lane)
            .push(entry)
            .whenComplete(
                (pushed, failure) -> {
                  room.release(weight);
                  if (failure != null || pushed == Follower.Pushed.BEHIND) {
                    fellBehind(lane);
                  }
                });
  }

  private static int weight(Entry entry) {
    return entry.changes().size() + 4;
  }

  private Follower follower(long lane) {
    return new Follower(redis.gate(lane), journal);
  }

  private void fellBehind(long lane) {
    behind.add(lane);
    catchingUp.wake();
  }

  private void catchUp() {
    for (long lane : List.copyOf(behind)) {
      if (!redis.connected()) {
        return;
      }
      behind.remove(lane);
      try {
        followers.getUnchecked(lane).catchUp();
      } catch (Unavailable e) {
        LoggerFactory.getLogger(Pusher.class)
            .debug("Lane {} is left to the reconciler: {}", lane, e.getMessage());
      } catch (RuntimeException e) {
        behind.add(lane);
        throw e;
      }
    }
  }

  /** Gives the last pushes a moment to land. */
  @Override
  public void close() {
    var unused = Uninterruptibles.tryAcquireUninterruptibly(room, IN_FLIGHT, Duration.ofSeconds(1));
    catchingUp.close();
  }
}
