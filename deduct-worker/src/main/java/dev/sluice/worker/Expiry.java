package dev.sluice.worker;

import static java.util.Objects.requireNonNull;

import com.codahale.metrics.Counter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.sluice.common.model.Lane;
import dev.sluice.common.queue.Marks;
import dev.sluice.common.queue.Topics;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Complaint;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.ledger.Database;
import dev.sluice.ledger.Holds;
import dev.sluice.ledger.Positions;
import dev.sluice.reserver.Inspection;
import dev.sluice.reserver.Redis;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Expires the holds of this worker's partitions. A hold expires only once the ledger has passed a
 * mark after its deadline, so a confirm that Kafka took in time has always had its turn.
 */
final class Expiry {
  static final Duration PAUSE = Duration.ofMillis(200);

  /** No confirm can get through a closed gate, so payers get this long after it opens again. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  private static final Duration AFTER_FAILURE = Duration.ofSeconds(2);
  private static final long GAUGE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Holds holds;
  private final Redis redis;
  private final Marks marks;
  private final Supplier<Set<Integer>> partitions;
  private final Pusher pusher;
  private final Counter failures;
  private final Complaint complaint = new Complaint("Expiring a lane's holds");
  private final Map<Long, Long> restingUntil = new HashMap<>();
  private final Set<Long> failing = new HashSet<>();
  private long gaugedAt = System.nanoTime() - GAUGE_NANOS;
  private volatile long backlog;
  private volatile long overdue;

  Expiry(
      Database database,
      Redis redis,
      Topics topics,
      Supplier<Set<Integer>> partitions,
      Pusher pusher,
      Metrics metrics) {
    this.holds = new Holds(database);
    this.redis = redis;
    this.marks = new Marks(topics, new Positions(database)::progress);
    this.partitions = partitions;
    this.pusher = pusher;
    failures = metrics.counter("expiry_failures_total");
    metrics.gauge("backlog_records", () -> (double) backlog);
    metrics.gauge("overdue_holds", () -> (double) overdue);
  }

  /** Returns whether more holds are due already. */
  boolean pass() {
    Set<Integer> own = partitions.get();
    if (own.isEmpty()) {
      backlog = 0;
      overdue = 0;
      return false;
    }
    List<Lane> due = holds.lanesDue(own);
    boolean gauge = System.nanoTime() - gaugedAt >= GAUGE_NANOS;
    if (gauge) {
      gaugedAt = System.nanoTime();
      overdue = due.isEmpty() ? 0 : holds.overdue(due);
    } else if (due.isEmpty()) {
      return false;
    }
    Marks.Passed passed = marks.advance(own);
    backlog = passed.backlog();
    restingUntil.values().removeIf(until -> until - System.nanoTime() <= 0);
    failing.retainAll(Set.copyOf(Lists.transform(due, Lane::id)));
    Map<Lane, CompletableFuture<Inspection>> gates =
        Maps.toMap(
            Iterables.filter(due, lane -> passed.decided().containsKey(lane.partition())),
            lane -> redis.gate(lane.id()).upkeep().inspect());
    boolean more = false;
    for (Map.Entry<Lane, CompletableFuture<Inspection>> gate : gates.entrySet()) {
      Lane lane = gate.getKey();
      if (takesConfirms(lane.id(), gate.getValue()) && !restingUntil.containsKey(lane.id())) {
        more |= expire(lane.id(), requireNonNull(passed.decided().get(lane.partition())));
      }
    }
    if (failing.isEmpty()) {
      complaint.succeeded();
    }
    return more;
  }

  private boolean takesConfirms(long lane, CompletableFuture<Inspection> inspection) {
    try {
      Inspection gate = Async.join(inspection);
      return gate.open() && gate.now() - gate.openedAt() >= GRACE.toMillis();
    } catch (RuntimeException unreachable) {
      rest(lane, GRACE);
      return false;
    }
  }

  private boolean expire(long lane, long mark) {
    try {
      Holds.Expired expired = holds.expire(lane, mark);
      expired.entries().forEach(pusher::push);
      failing.remove(lane);
      return expired.more();
    } catch (RuntimeException e) {
      failures.inc();
      failing.add(lane);
      complaint.failed(new IllegalStateException("lane " + lane + ": " + Async.describe(e)));
      rest(lane, AFTER_FAILURE);
      return false;
    }
  }

  private void rest(long lane, Duration time) {
    restingUntil.put(lane, System.nanoTime() + time.toNanos());
  }
}
