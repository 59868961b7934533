package dev.sluice.cli.rehearse.check;

import java.util.List;

/** The units of each of a sale's items in one purchase. */
public record Basket(List<Integer> units) {
  public int of(int item) {
    return units.get(item);
  }

  /** Adds the basket to a figure for each item, or with a sign of -1 takes it away. */
  void addTo(long[] totals, int sign) {
    for (int item = 0; item < totals.length; item++) {
      totals[item] += (long) sign * of(item);
    }
  }
}
