package dev.sluice.reconciler;

import dev.sluice.common.model.Lane;
import dev.sluice.common.model.Sale;
import org.jspecify.annotations.Nullable;

/**
 * One difference between what should be and what is.
 *
 * @param lane the lane's number in its sale
 * @param expected a number or a few words
 */
public record Finding(
    String sale,
    @Nullable Integer lane,
    @Nullable String sku,
    String kind,
    Object expected,
    Object found,
    boolean repaired) {

  static Finding ofLane(Sale sale, long lane, String kind, Object expected, Object found) {
    return new Finding(sale.id(), Lane.number(lane), null, kind, expected, found, false);
  }

  static Finding ofItem(Sale sale, long lane, int item, String kind, long expected, long found) {
    return new Finding(
        sale.id(), Lane.number(lane), sale.skus().get(item), kind, expected, found, false);
  }

  Finding asRepaired() {
    return new Finding(sale, lane, sku, kind, expected, found, true);
  }
}
