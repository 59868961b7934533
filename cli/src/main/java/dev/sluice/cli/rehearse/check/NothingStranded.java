package dev.sluice.cli.rehearse.check;

import dev.sluice.cli.rehearse.check.Books.Booking;
import dev.sluice.cli.rehearse.check.Books.Counts;
import dev.sluice.cli.rehearse.check.Books.GateFigures;
import java.time.Instant;

/** G5: once a run has settled, every unit that nobody has is on sale, and can be bought. */
final class NothingStranded {
  private static final long EXPIRY_BOUND_MILLIS = 2000;

  private NothingStranded() {}

  static void check(Evidence evidence, Violations found) {
    checkFigures(evidence, found);
    for (GateFigures gate : evidence.books().gates()) {
      if (!gate.open()) {
        found.add("the gate of lane " + gate.lane() + " is closed");
      } else if (gate.claims() > 0) {
        found.add(gate.claims() + " claims are still pending in lane " + gate.lane());
      }
    }
    for (Booking row : evidence.books().rows()) {
      if (row.stage() == Stage.HELD) {
        found.add(
            row + " has not expired; its deadline was " + Instant.ofEpochMilli(row.deadline()));
      }
    }
    for (Purchase purchase : evidence.history()) {
      if (purchase.unanswered()) {
        found.add(purchase + " never got a conclusive answer");
      } else if (purchase.latecomer() && !purchase.accepted()) {
        found.add(purchase + " could not buy a free unit");
      }
    }
    if (evidence.timed()) {
      evidence.replay(
          (step, before, after) -> {
            long late = step.at() - after.deadline();
            if (after.stage() == Stage.EXPIRED && late > EXPIRY_BOUND_MILLIS) {
              found.add(after + " expired " + late + " ms after its deadline");
            }
          });
    }
  }

  private static void checkFigures(Evidence evidence, Violations found) {
    long[] held = evidence.units(Stage.HELD::equals);
    long[] confirmed = evidence.units(Stage.CONFIRMED::equals);
    for (int item = 0; item < held.length; item++) {
      long stock = evidence.stock(item);
      Counts right =
          new Counts(stock, stock - held[item] - confirmed[item], held[item], confirmed[item]);
      Counts counted = evidence.books().counters().get(item);
      if (!counted.equals(right)) {
        found.add("the ledger counts " + counted + " for " + Offer.sku(item) + ", not " + right);
      }
      long onSale = 0;
      for (GateFigures gate : evidence.books().gates()) {
        onSale += gate.free().get(item);
      }
      if (onSale != right.available()) {
        found.add(
            "the gates offer "
                + onSale
                + " units of "
                + Offer.sku(item)
                + ", not "
                + right.available());
      }
    }
  }
}
