package dev.sluice.baseline;

import java.util.List;

/** One purchase. The sale, the buyer and the idempotency key identify it. */
record Order(String sale, String buyer, String key, List<Line> items) {
  record Line(String sku, int quantity) {}

  int units() {
    return items.stream().mapToInt(Line::quantity).sum();
  }
}
