package dev.sluice.reconciler;

import com.google.common.base.Stopwatch;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Stock;
import dev.sluice.common.runtime.Async;
import dev.sluice.ledger.Snapshot;
import dev.sluice.reserver.Inspection;
import dev.sluice.reserver.Unavailable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;

/** One lane's audit: what is checked in which order, and how each finding is repaired. */
final class LaneAudit {
  private static final int TRIES = 3;

  private final Stores stores;
  private final Rebuild rebuild;
  private final Sale sale;
  private final long lane;
  private final boolean dryRun;
  private final Stopwatch locked;
  private final List<Finding> findings = new ArrayList<>();

  LaneAudit(
      Stores stores, Rebuild rebuild, Sale sale, long lane, boolean dryRun, Stopwatch locked) {
    this.stores = stores;
    this.rebuild = rebuild;
    this.sale = sale;
    this.lane = lane;
    this.dryRun = dryRun;
    this.locked = locked;
  }

  /** Starts again if the gate closes, or is rebuilt, on the way. */
  List<Finding> run(String actor) {
    for (int attempt = 1; stores.ledger().liveLane(lane).isPresent(); attempt++) {
      try {
        check(actor);
        break;
      } catch (Unavailable | Problem e) {
        if (attempt == TRIES) {
          throw e;
        }
      }
    }
    return findings.stream().distinct().toList();
  }

  private void check(String actor) {
    Pace pace = new Pace(stores.redis().gate(lane));
    LedgerCopy copy =
        Snapshot.read(stores.database(), lane, snapshot -> new LedgerCopy(snapshot, pace));
    checkCounters(copy, actor);
    Inspection seen = settled();
    Head head = seen.head();
    if (!seen.open() || head == null) {
      if (copy.everOpened()) {
        rebuildFor(
            seen,
            List.of(
                Finding.ofLane(sale, lane, "gate_closed", "a sound gate", Rebuild.describe(seen))));
      }
    } else if (!stores.journal().has(lane, head)) {
      rebuildFor(
          seen, List.of(Finding.ofLane(sale, lane, "gate_ahead", copy.version(), head.version())));
    } else {
      if (!dryRun) {
        stores.follower(lane).catchUp();
      }
      List<Finding> unmended = new ArrayList<>();
      for (Finding finding : new TotalsCheck(stores, sale, lane).run(!dryRun)) {
        (finding.repaired() ? findings : unmended).add(finding);
      }
      unmended.addAll(new RecordsCheck(stores, sale, lane, copy, pace).run());
      if (!stores.inspect(lane).epoch().equals(seen.epoch())) {
        throw new Problem(Code.UNAVAILABLE, "The gate was rebuilt while it was being audited.");
      }
      rebuildFor(seen, unmended);
    }
  }

  /** Reservations outrank counters. */
  private void checkCounters(LedgerCopy copy, String actor) {
    List<Finding> wrong = new ArrayList<>();
    List<Finding> oversold = new ArrayList<>();
    for (int item = 0; item < sale.skus().size(); item++) {
      Stock truth = copy.truth().get(item);
      Stock stored = copy.counters().get(item);
      if (truth.oversold()) {
        oversold.add(
            Finding.ofItem(
                sale,
                lane,
                item,
                "oversold",
                truth.stock(),
                (long) truth.held() + truth.confirmed()));
      } else {
        wrong.add(Finding.ofItem(sale, lane, item, "ledger_stock", truth.stock(), stored.stock()));
        wrong.add(Finding.ofItem(sale, lane, item, "ledger_held", truth.held(), stored.held()));
        wrong.add(
            Finding.ofItem(
                sale, lane, item, "ledger_confirmed", truth.confirmed(), stored.confirmed()));
      }
    }
    wrong.removeIf(finding -> finding.expected().equals(finding.found()));
    if (!dryRun && !(wrong.isEmpty() && oversold.isEmpty())) {
      oversold.forEach(new Alarm(stores)::raise);
      locked.start();
      try {
        stores.deliver(stores.ledger().recount(lane, actor));
      } finally {
        locked.stop();
      }
      wrong.replaceAll(Finding::asRepaired);
    }
    findings.addAll(oversold);
    findings.addAll(wrong);
  }

  /** A rebuild that somebody else has under way is work in flight, not drift. */
  private Inspection settled() {
    Inspection seen = stores.inspect(lane);
    for (int waits = 0; seen.state() == Inspection.State.BUILDING && waits < 300; waits++) {
      Async.sleep(Duration.ofMillis(100));
      seen = stores.inspect(lane);
    }
    return seen;
  }

  private void rebuildFor(Inspection seen, List<Finding> causes) {
    if (causes.isEmpty() || dryRun || seen.state() == Inspection.State.BUILDING) {
      findings.addAll(causes);
      return;
    }
    try {
      rebuild.run(lane, seen, causes.get(0).kind());
      rebuild.ensureOpen(lane);
      causes.forEach(cause -> findings.add(cause.asRepaired()));
    } catch (Problem stillClosed) {
      LoggerFactory.getLogger(LaneAudit.class)
          .error("Sale {}: {}", sale.id(), stillClosed.detail());
      findings.addAll(causes);
    }
  }
}
