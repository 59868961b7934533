package dev.sluice.gateway;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.model.Code;
import dev.sluice.common.model.Line;
import dev.sluice.common.model.Rules;
import dev.sluice.reserver.Gate;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a crowd from memory while the gate has promised to admit nobody. A buyer who may have a
 * record always goes to the gate, so a winner who retries gets the reservation.
 */
final class Lease {
  private static final long LEAST_NANOS_BETWEEN_ASKS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long NANOS_AFTER_DENIAL = TimeUnit.MILLISECONDS.toNanos(100);

  private final LaneDesk lane;
  private final Heat heat = new Heat();
  private final KnownBuyers buyers = new KnownBuyers();
  private final ListFilter list;
  private Gate.@Nullable Lease granted;
  private long until;
  private long askAt = System.nanoTime();
  private boolean asking;

  Lease(LaneDesk lane) {
    this.lane = lane;
    list = new ListFilter(lane.desk.loop, lane.gate);
  }

  /** What the gate would say to this buyer, or null if it must be asked. */
  @Nullable Code refusal(long buyer, Caller caller, List<Line> lines, long now) {
    Gate.Lease lease = granted;
    if (lease == null || now - until >= 0) {
      return null;
    }
    Rules rules = lease.terms().rules();
    if (!Claims.permitted(caller, rules) || buyers.mayHave(buyer)) {
      return null;
    }
    Code code = requireNonNull(lease.refusal()).refusal();
    if (code == Code.SOLD_OUT || code == Code.NOT_ELIGIBLE) {
      if (rules.allowList() && !list.covers(rules.listId())) {
        return null;
      }
      if (rules.allowList() && !list.mayHave(buyer)) {
        code = Code.NOT_ELIGIBLE;
      } else if (code == Code.NOT_ELIGIBLE || !withinLimits(lines, rules)) {
        return null;
      }
    }
    refused(now);
    return code;
  }

  /** Notes a refusal of the kind that a lease could cover, and asks for one in a crowd. */
  void refused(long now) {
    if (heat.crowd(now) && !asking && now - askAt >= 0) {
      asking = true;
      if (lane.desk.sale.lanes().size() == 1) {
        ask(true);
      } else {
        lane.desk.stock.recent(view -> ask(view.map(StockView::allGone).orElse(false)));
      }
    }
  }

  /** Loads the allow list's filter ahead of the crowd. */
  void prepare(Rules rules) {
    if (rules.allowList()) {
      list.load(rules.listId());
    }
  }

  private void ask(boolean allGone) {
    EventLoop loop = lane.desk.loop;
    loop.services.meters().gateCalls.inc();
    // Counted from before the call, so it ends here no later than at the gate.
    long askedAt = System.nanoTime();
    loop.when(
        lane.gate.lease(allGone, buyers.epoch(), buyers.count()),
        lease -> take(lease, askedAt),
        failure -> denied());
  }

  private void take(Gate.Lease lease, long askedAt) {
    lane.terms = lease.terms();
    if (lease.refusal() == null) {
      denied();
      return;
    }
    prepare(lease.terms().rules());
    asking = false;
    if (buyers.add(lease)) {
      long length = TimeUnit.MILLISECONDS.toNanos(lease.millis());
      granted = lease;
      until = askedAt + length;
      askAt = askedAt + Math.max(length / 2, LEAST_NANOS_BETWEEN_ASKS);
    } else {
      granted = null;
    }
  }

  private void denied() {
    asking = false;
    granted = null;
    askAt = System.nanoTime() + NANOS_AFTER_DENIAL;
  }

  private static boolean withinLimits(List<Line> lines, Rules rules) {
    int units = 0;
    for (Line line : lines) {
      int limit = rules.itemLimits().get(line.item());
      units += line.quantity();
      if (limit > 0 && line.quantity() > limit) {
        return false;
      }
    }
    return units <= rules.limit();
  }
}
