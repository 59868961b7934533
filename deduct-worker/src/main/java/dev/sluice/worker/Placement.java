package dev.sluice.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.sluice.common.model.Position;
import dev.sluice.common.queue.CommandLog;
import dev.sluice.common.queue.Topics;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.ledger.Database;
import dev.sluice.ledger.Positions;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the consumer where the ledger says that it should be. Once a second it holds the ledger's
 * positions against its own and against Kafka's log, since either store may have gone back in time.
 */
final class Placement {
  private static final Logger LOG = LoggerFactory.getLogger(Placement.class);
  private static final long CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long UNPLACED_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final int STALLED_CHECKS = 6;

  private final Database database;
  private final Positions ledger;
  private final Topics topics;
  private final CommandLog log;
  private final Map<Integer, Position> positions = new HashMap<>();
  private final Map<Integer, Integer> stalls = new HashMap<>();
  private final Set<Integer> waiting = ConcurrentHashMap.newKeySet();
  private long checkedAt = System.nanoTime() - CHECK_NANOS;
  private boolean schemaSeen;

  Placement(Database database, Topics topics, CommandLog log, Metrics metrics) {
    this.database = database;
    this.ledger = new Positions(database);
    this.topics = topics;
    this.log = log;
    metrics.gauge("newer_format_partitions", waiting::size);
  }

  Position position(int partition) {
    return requireNonNull(positions.get(partition));
  }

  void reached(Position position) {
    positions.put(position.partition(), position);
    stalls.remove(position.partition());
    if (log.placed(position.partition())) {
      log.reached(position);
    }
  }

  void forgetAll() {
    log.assigned().forEach(log::pause);
  }

  void awaitNewerWorker(int partition, int format) {
    LOG.error(
        "Partition {} has a record of format {} and waits for a newer worker", partition, format);
    log.pause(partition);
    waiting.add(partition);
  }

  void check() {
    if (!schemaSeen) {
      database.requireSchema();
      schemaSeen = true;
    }
    waiting.retainAll(log.assigned());
    Set<Integer> partitions = Set.copyOf(Sets.difference(log.assigned(), waiting));
    boolean placed = partitions.stream().allMatch(log::placed);
    if (System.nanoTime() - checkedAt < (placed ? CHECK_NANOS : UNPLACED_NANOS)) {
      return;
    }
    log.commit();
    if (!partitions.isEmpty()) {
      // The ledger first: an end that is read later is never short of a sound position.
      Map<Integer, Position> stored = ledger.progress().positions();
      boolean sound = true;
      for (Map.Entry<Integer, Topics.End> end : topics.ends(partitions).entrySet()) {
        sound &= place(end.getKey(), stored.get(end.getKey()), end.getValue());
      }
      if (!sound) {
        // A client that knew the old log may go on asking for it.
        log.close();
        stalls.clear();
      }
      checkedAt = System.nanoTime();
    }
  }

  /** Returns false if the consumer can no longer be trusted. */
  private boolean place(int partition, @Nullable Position stored, Topics.End end) {
    if (stored == null) {
      ledger.ensure(end.topicId(), partition + 1);
      log.pause(partition);
      return true;
    }
    if (end.contradicts(stored)
        || (log.lost(partition) && stored.equals(positions.get(partition)))) {
      LOG.warn(
          "Partition {} no longer has offset {}; reading it again from its start",
          partition,
          stored.offset());
      ledger.restart(
          new Positions.Move(stored, stored.restart(end.topicId(), topics.start(partition))));
      return false;
    }
    if (!log.placed(partition) || !stored.equals(positions.get(partition))) {
      log.seek(stored);
      reached(stored);
      return true;
    }
    return end.offset() == stored.offset()
        || stalls.merge(partition, 1, Integer::sum) < STALLED_CHECKS;
  }
}
