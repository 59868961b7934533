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

/** Reads commands and has the ledger decide them, a batch to a transaction. */
final class Drain {
  private static final Duration POLL = Duration.ofMillis(100);

  private final Pacing pacing = new Pacing(System.nanoTime());

  private final Ledger ledger;
  private final CommandLog log;
  private final Placement placement;
  private final DeadLetters deadLetters;
  private final Pusher pusher;
  private final Counter commands;
  private final Counter lettersSent;
  private final Buckets sizes;
  private final Buckets times;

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
      gather(batch);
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
    return true;
  }

  /** Reads until a transaction is due, a client waits, or the stream has stopped. */
  private void gather(Batch batch) {
    Duration pause = pacing.pause(System.nanoTime());
    if (pause.isZero()) {
      log.poll(POLL).forEach(batch::add);
    }
    while (!pause.isZero()) {
      int before = batch.commands();
      Async.sleep(pause);
      // This answers a fetch that went out before the pause. The next poll brings the rest.
      log.poll(Duration.ZERO).forEach(batch::add);
      log.poll(Duration.ofMillis(5)).forEach(batch::add);
      if (batch.urgent() || batch.commands() == before) {
        return;
      }
      pause = pacing.pause(System.nanoTime());
    }
  }

  private void decide(Batch batch) {
    long start = System.nanoTime();
    pacing.started(start, batch.commands(), batch.lanes(), batch.urgent());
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
    times.record(System.nanoTime() - start);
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
}
