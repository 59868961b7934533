package dev.sluice.cli.rehearse.check;

import dev.sluice.cli.rehearse.check.Books.Booking;
import dev.sluice.cli.rehearse.check.Books.Step;
import org.jspecify.annotations.Nullable;

/** G1: held plus confirmed units never exceed the stock. It counts reservations, not counters. */
final class NoOversell implements Evidence.Reader {
  private final int items;
  private final Violations found;
  private final long[][] taken;
  private final long[][] stock;

  private NoOversell(Offer offer, Violations found) {
    this.found = found;
    items = offer.items();
    taken = new long[offer.lanes()][items];
    stock = new long[offer.lanes()][items];
  }

  static void check(Evidence evidence, Violations found) {
    NoOversell lanes = new NoOversell(evidence.offer(), found);
    evidence.replay(lanes);
    long[] atEnd = evidence.units(Stage::takesUnits);
    for (int item = 0; item < lanes.items; item++) {
      long offered = evidence.stock(item);
      if (atEnd[item] > offered) {
        found.add(atEnd[item] + " units of " + Offer.sku(item) + " are taken, of " + offered);
      }
      long inLanes = 0;
      for (long[] lane : lanes.stock) {
        inLanes += lane[item];
      }
      if (inLanes > offered) {
        found.add(
            "the lanes have a stock of " + inLanes + " " + Offer.sku(item) + ", not " + offered);
      }
    }
  }

  @Override
  public void change(Step step, @Nullable Booking before, Booking after) {
    after.basket().addTo(taken[step.lane()], Evidence.taken(before, after));
  }

  @Override
  public void end(Step step) {
    int lane = step.lane();
    step.moves().forEach(move -> stock[lane][move.item()] = move.after().stock());
    for (int item = 0; item < items; item++) {
      if (taken[lane][item] > stock[lane][item]) {
        found.add(
            "after "
                + step
                + ", "
                + taken[lane][item]
                + " units of "
                + Offer.sku(item)
                + " were taken, of "
                + stock[lane][item]);
      }
    }
  }
}
