package dev.sluice.reconciler;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Lane;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Sale;
import dev.sluice.common.queue.Marks;
import dev.sluice.common.runtime.Async;
import dev.sluice.ledger.Audits;
import dev.sluice.ledger.LaneRow;
import dev.sluice.ledger.Snapshot;
import dev.sluice.ledger.StoredSale;
import dev.sluice.reserver.Gate;
import dev.sluice.reserver.GateBuilder;
import dev.sluice.reserver.Inspection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds a gate from the ledger: a new one, or one that can no longer be trusted. */
public final class Rebuild {
  private static final Logger LOG = LoggerFactory.getLogger(Rebuild.class);
  private static final Duration POLL = Duration.ofMillis(25);

  private final Stores stores;
  private final Duration patience;
  private final Semaphore snapshots = new Semaphore(4);
  private final Map<Long, Head> alarmed = new ConcurrentHashMap<>();

  /**
   * Prepares to rebuild any number of gates, side by side.
   *
   * @param patience how long to wait for the workers, or for a rival
   */
  public Rebuild(Stores stores, Duration patience) {
    this.stores = stores;
    this.patience = patience;
  }

  /** Returns once the gate is open, whoever built it. */
  public void ensureOpen(long lane) {
    Stopwatch waited = Stopwatch.createStarted();
    for (Inspection seen = stores.inspect(lane); !seen.open(); seen = stores.inspect(lane)) {
      if (seen.state() == Inspection.State.BUILDING || !run(lane, seen, "gate_closed")) {
        pause(waited, "another process is still building the gate");
      }
    }
  }

  /** Returns false if somebody else has started a rebuild since the gate was seen. */
  @CanIgnoreReturnValue
  boolean run(long lane, Inspection seen, String reason) {
    long startedAt = System.currentTimeMillis();
    StoredSale stored = stores.sales().byKey(Lane.saleKey(lane)).orElseThrow(Problem::unknownSale);
    stored.requireLive();
    Sale sale = stored.sale();
    raiseIfAhead(sale, lane, seen.head());
    Gate gate = stores.redis().gate(lane);
    GateBuilder builder = GateBuilder.close(gate, stores.journal(), seen).orElse(null);
    if (builder == null) {
      return false;
    }
    try {
      LaneRow row = load(builder, lane);
      if (row.opened()) {
        awaitMark(builder, row.partition());
      }
      // Also waits out any cut or transfer that withheld units at the old gate.
      stores.ledger().opening(lane);
      builder.open(!row.opened());
      // Entries that workers pushed while it was closed.
      stores.follower(lane).catchUp();
      if (row.opened()) {
        record(Finding.ofLane(sale, lane, reason, "a sound gate", describe(seen)), startedAt);
      }
      return true;
    } finally {
      if (stores.ledger().liveLane(lane).isEmpty()) {
        Async.join(gate.upkeep().drop());
      }
    }
  }

  /**
   * A gate that has seen commits which the ledger lacks is the only sign that PostgreSQL lost some.
   */
  private void raiseIfAhead(Sale sale, long lane, @Nullable Head head) {
    if (head != null && !head.equals(alarmed.get(lane)) && !stores.journal().has(lane, head)) {
      long version =
          stores.ledger().liveLane(lane).orElseThrow(Problem::unknownSale).head().version();
      new Alarm(stores)
          .raise(Finding.ofLane(sale, lane, "ledger_lost_commits", head.version(), version));
      alarmed.put(lane, head);
    }
  }

  private LaneRow load(GateBuilder builder, long lane) {
    while (!Uninterruptibles.tryAcquireUninterruptibly(snapshots, POLL)) {
      builder.heartbeat();
    }
    try {
      return Snapshot.read(
          stores.database(),
          lane,
          snapshot -> {
            LaneRow row = snapshot.lane();
            snapshot.reservations(builder::load);
            builder.settle(row.head(), row.parity(), snapshot.stored().rules(), snapshot.stock());
            return row;
          });
    } finally {
      snapshots.release();
    }
  }

  /** Claims that the old gate lost may be in Kafka. Their units must not be sold again. */
  private void awaitMark(GateBuilder builder, int partition) {
    Marks marks = stores.marks();
    Stopwatch waited = Stopwatch.createStarted();
    String obstacle = "no worker has read partition " + partition + " to its end";
    while (true) {
      try {
        if (marks.advance(List.of(partition)).decided().containsKey(partition)) {
          return;
        }
      } catch (KafkaException e) {
        obstacle = "Kafka does not answer: " + Async.describe(e);
      }
      builder.heartbeat();
      pause(waited, obstacle);
    }
  }

  private void pause(Stopwatch waited, String obstacle) {
    if (waited.elapsed().compareTo(patience) > 0) {
      throw new Problem(Code.UNAVAILABLE, "A gate is still closed: " + obstacle + ".");
    }
    Async.sleep(waited.elapsed().toSeconds() < 1 ? POLL : POLL.multipliedBy(6));
  }

  private void record(Finding finding, long startedAt) {
    stores.metrics().counter("rebuilds_total").inc();
    LOG.warn(
        "Rebuilt lane {} of sale {} in {} ms, for {}: {}",
        finding.lane(),
        finding.sale(),
        System.currentTimeMillis() - startedAt,
        finding.kind(),
        finding.found());
    var unused =
        new Audits(stores.database())
            .add(
                "rebuild",
                AuditReport.describe(Reconciler.ACTOR, startedAt, List.of(finding.asRepaired())));
  }

  static String describe(Inspection gate) {
    if (gate.open()) {
      return "an open gate that disagrees with the ledger";
    }
    if (!gate.cause().isEmpty()) {
      return "a gate broken by: "
          + Ascii.truncate(CharMatcher.inRange(' ', '~').retainFrom(gate.cause()), 160, "...");
    }
    return gate.epoch().isEmpty()
        ? "no gate"
        : "a gate that lacks a key, is half built, or is from another Redis process";
  }
}
