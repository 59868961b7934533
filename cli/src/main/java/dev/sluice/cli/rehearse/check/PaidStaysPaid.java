package dev.sluice.cli.rehearse.check;

import dev.sluice.cli.rehearse.check.Books.Booking;
import java.util.Map;

/** G6: a confirm answered 200 stands, and one that Kafka took in time beats expiry. */
final class PaidStaysPaid {
  /** A broker stamps a record a moment before it has taken it. */
  private static final long APPEND_MILLIS = 100;

  private PaidStaysPaid() {}

  static void check(Evidence evidence, Violations found) {
    if (evidence.lost(Loss.LEDGER_COMMITS)) {
      return;
    }
    Map<Integer, Booking> rows = evidence.rowsByPurchase();
    for (Purchase purchase : evidence.history()) {
      if (purchase.wasTold(answer -> answer.call() == Call.CONFIRM && answer.success())) {
        Booking row = rows.get(purchase.number());
        Stage stage = row == null ? null : row.stage();
        boolean refunded =
            stage == Stage.REFUNDED && purchase.wasTold(answer -> answer.call() == Call.REFUND);
        if (stage != Stage.CONFIRMED && !refunded) {
          found.add(
              purchase + " was paid for, but the ledger has " + (row == null ? "nothing" : row));
        }
      }
    }
    evidence.replay(
        (step, before, after) -> {
          if (after.stage() == Stage.EXPIRED) {
            Long logged = evidence.books().confirmsLogged().get(after.id());
            if (step.at() < after.deadline()) {
              found.add(after + " expired " + (after.deadline() - step.at()) + " ms early");
            } else if (logged != null && logged + APPEND_MILLIS < after.deadline()) {
              found.add(
                  "Kafka took a confirm "
                      + (after.deadline() - logged)
                      + " ms before the deadline of "
                      + after);
            }
          }
        });
  }
}
