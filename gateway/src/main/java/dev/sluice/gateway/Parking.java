package dev.sluice.gateway;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Purchases that wait a moment, for stock from another lane or for a lease to run out. */
final class Parking {
  private static final long RETRY_MILLIS = 20;
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final LaneDesk lane;
  private final List<Purchase> parked = new ArrayList<>();
  private final Map<Integer, Integer> wanted = new HashMap<>();
  private boolean posting;

  Parking(LaneDesk lane) {
    this.lane = lane;
  }

  void park(Purchase purchase, boolean wantsStock) {
    EventLoop loop = lane.desk.loop;
    if (System.nanoTime() - purchase.exchange.arrived > PATIENCE_NANOS) {
      purchase.exchange.send(Replies.STOCK_ON_ITS_WAY);
      return;
    }
    if (parked.isEmpty()) {
      loop.after(RETRY_MILLIS, this::retry);
    }
    parked.add(purchase);
    if (wantsStock) {
      purchase
          .claim()
          .lines()
          .forEach(line -> wanted.merge(line.item(), line.quantity(), Integer::sum));
      if (!posting) {
        posting = true;
        loop.execute(this::post);
      }
    }
  }

  /** A post that fails is made again after the next try. */
  private void post() {
    posting = false;
    var unused = lane.desk.loop.demand.post(lane.lane.id(), wanted);
  }

  private void retry() {
    parked.forEach(lane.claims::add);
    parked.clear();
    wanted.clear();
  }
}
