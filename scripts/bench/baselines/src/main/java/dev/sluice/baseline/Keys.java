package dev.sluice.baseline;

import java.util.ArrayList;
import java.util.List;

/** The names of the Redis keys. */
final class Keys {
  static final int ORDER = 0;
  static final int BOUGHT = 1;
  static final int LIMIT = 2;
  static final int FIRST_STOCK = 3;

  private Keys() {}

  /** All the keys that decide an order, at the positions above. */
  static List<String> of(Order order) {
    List<String> keys = new ArrayList<>();
    keys.add("order:{" + order.sale() + "}:" + order.buyer() + ":" + order.key());
    keys.add("bought:{" + order.sale() + "}:" + order.buyer());
    keys.add(limit(order.sale()));
    order.items().forEach(line -> keys.add(stock(order.sale(), line.sku())));
    return keys;
  }

  static String limit(String sale) {
    return "limit:{" + sale + "}";
  }

  static String stock(String sale, String sku) {
    return "stock:{" + sale + "}:" + sku;
  }

  static String lock(String sale) {
    return "lock:{" + sale + "}";
  }
}
