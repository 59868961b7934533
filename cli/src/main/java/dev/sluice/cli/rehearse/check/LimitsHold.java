package dev.sluice.cli.rehearse.check;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** G2: no buyer ever has more units than the sale or an item allows. */
final class LimitsHold {
  private LimitsHold() {}

  static void check(Evidence evidence, Violations found) {
    Offer offer = evidence.offer();
    Map<String, long[]> units = new HashMap<>();
    evidence.replay(
        (step, before, after) -> {
          long[] own = units.computeIfAbsent(after.buyer(), buyer -> new long[offer.items()]);
          after.basket().addTo(own, Evidence.taken(before, after));
          if (exceeds(offer, own)) {
            found.add(after.buyer() + " had " + Arrays.toString(own) + " units after " + step);
          }
        });
    units.clear();
    for (Books.Booking row : evidence.books().rows()) {
      if (row.stage().takesUnits()) {
        long[] own = units.computeIfAbsent(row.buyer(), buyer -> new long[offer.items()]);
        row.basket().addTo(own, 1);
        if (exceeds(offer, own)) {
          found.add(row.buyer() + " has " + Arrays.toString(own) + " units with " + row);
        }
      }
    }
  }

  static boolean exceeds(Offer offer, long[] units) {
    long total = 0;
    for (long ofItem : units) {
      if (ofItem > offer.limitPerItem()) {
        return true;
      }
      total += ofItem;
    }
    return total > offer.limitPerBuyer();
  }
}
