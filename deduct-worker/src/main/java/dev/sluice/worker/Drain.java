package dev.sluice.worker;

import com.codahale.metrics.Counter;
import dev.sluice.common.model.Entry;
import dev.sluice.common.queue.CommandLog;
import dev.sluice.common.queue.DeadLetters;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Buckets;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.ledger.Ledger;
import dev.sluice.ledger.Positions;
import java.time.Duration;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Reads commands and has the ledger decide them, one transaction a poll. */
final class Drain {
  private static final Duration POLL = Duration.ofMillis(100);

  /**
   * A transaction costs the same for ten purchases as for a thousand, and a buyer has the 202
   * already. So under a stream of purchases, transactions start at least this far apart.
   */
  private static final Duration PACE = Duration.ofMillis(40);

  /** The fewest commands in {@link #PACE} that make a stream, and the most that need pacing. */
  private static final int STREAM = 100;

  private static final int FULL = 4_000;

  private final Ledger ledger;
  private final CommandLog log;
  private final Placement placement;
  private final DeadLetters deadLetters;
  private final Pusher pusher;
  private final Counter commands;
  private final Counter lettersSent;
  private final Buckets sizes;
  private final Buckets times;
  private long lastStart = System.nanoTime();
  private long windowStart = lastStart;
  private int inWindow;
  private boolean paced;

  Drain(
      Ledger ledger,
      CommandLog log,
      Placement placement,
      DeadLetters deadLetters,
      Pusher pusher,
      Metrics metrics) {
    this.ledger = ledger;
    this.log = log;
    this.placement = placement;
    this.deadLetters = deadLetters;
    this.pusher = pusher;
    commands = metrics.counter("commands_total");
    lettersSent = metrics.counter("dead_letters_total");
    sizes = metrics.sizes("worker_batch_size");
    times = metrics.seconds("worker_batch_seconds");
  }

  boolean pass() {
    placement.check();
    Batch batch = new Batch(placement);
    try {
      if (paced) {
        Async.sleep(PACE.minusNanos(System.nanoTime() - lastStart));
        // This answers a fetch that went out before the pause. The next poll brings the rest.
        log.poll(Duration.ZERO).forEach(batch::add);
      }
      log.poll(paced ? Duration.ofMillis(5) : POLL).forEach(batch::add);
      if (!batch.moves().isEmpty()) {
        decide(batch);
      }
    } catch (RuntimeException e) {
      // Whether it committed is unknown, so the ledger is asked where to go on.
      placement.forgetAll();
      if (!(e instanceof Positions.Fenced)) {
        throw e;
      }
    }
    pace(batch);
    return true;
  }

  private void decide(Batch batch) {
    lastStart = System.nanoTime();
    List<Entry> entries =
        ledger.decide(
            batch.moves(),
            batch.parcels(),
            misfits -> {
              batch.garbage().putAll(misfits);
              batch.garbage().forEach(deadLetters::add);
              deadLetters.flush();
            });
    entries.forEach(pusher::push);
    batch.moves().forEach(move -> placement.reached(move.to()));
    batch.newer().forEach(placement::awaitNewerWorker);
    times.record(System.nanoTime() - lastStart);
    sizes.record(batch.commands());
    commands.inc(batch.commands());
    if (!batch.garbage().isEmpty()) {
      lettersSent.inc(batch.garbage().size());
      LoggerFactory.getLogger(Drain.class)
          .warn(
              "Set aside {} records, the first because {}; see: sluice dead-letters list",
              batch.garbage().size(),
              batch.garbage().values().iterator().next());
    }
  }

  /** Other commands have a caller who waits for the commit, so they end the pacing. */
  private void pace(Batch batch) {
    long now = System.nanoTime();
    if (now - windowStart > PACE.toNanos()) {
      windowStart = now;
      inWindow = 0;
    }
    inWindow += batch.commands();
    paced = inWindow >= STREAM && batch.commands() < FULL && batch.onlyPurchases();
  }
}
