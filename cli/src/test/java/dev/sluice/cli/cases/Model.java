package dev.sluice.cli.cases;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * The contract's rules for one caller at a time, written without any of the product's code. Each
 * method makes its change and returns the outcome that the API must give.
 */
final class Model {
  private final Map<String, Integer> stock;
  private final Map<String, Integer> itemLimits;
  private final Map<String, Order> orders = new LinkedHashMap<>();
  int limit;
  boolean paused;

  /** A purchase that was granted. */
  static final class Order {
    final String buyer;
    final String key;
    final Map<String, Integer> lines;
    String id;
    String status = "held";

    Order(String buyer, String key, Map<String, Integer> lines) {
      this.buyer = buyer;
      this.key = key;
      this.lines = lines;
    }

    boolean live() {
      return status.equals("held") || status.equals("confirmed");
    }

    String refusal() {
      return switch (status) {
        case "confirmed" -> "409 already_confirmed";
        case "expired" -> "409 hold_expired";
        default -> "409 " + status;
      };
    }
  }

  Model(Map<String, Integer> stock, Map<String, Integer> itemLimits, int limit) {
    this.stock = new HashMap<>(stock);
    this.itemLimits = itemLimits;
    this.limit = limit;
  }

  List<Order> orders() {
    return List.copyOf(orders.values());
  }

  Order order(String buyer, String key) {
    return orders.get(buyer + "/" + key);
  }

  String buy(String buyer, String key, Map<String, Integer> lines) {
    Order known = order(buyer, key);
    if (known != null) {
      if (!known.lines.equals(lines)) {
        return "422 idempotency_key_reused";
      }
      return known.live() ? "201 " + known.status : known.refusal();
    }
    if (paused) {
      return "409 paused";
    }
    ToIntFunction<String> wouldHave =
        sku ->
            lines.getOrDefault(sku, 0)
                + units(sku, order -> order.live() && order.buyer.equals(buyer));
    if (stock.keySet().stream().mapToInt(wouldHave).sum() > limit
        || lines.keySet().stream()
            .anyMatch(sku -> wouldHave.applyAsInt(sku) > itemLimits.getOrDefault(sku, limit))) {
      return "409 limit_reached";
    }
    if (lines.keySet().stream().anyMatch(sku -> available(sku) == 0)) {
      return "409 sold_out";
    }
    if (lines.keySet().stream().anyMatch(sku -> available(sku) < lines.get(sku))) {
      return "409 insufficient_stock";
    }
    orders.put(buyer + "/" + key, new Order(buyer, key, lines));
    return "201 held";
  }

  /** A confirm, a cancel or an extension: the moves that only a hold can make. */
  String move(Order order, String status) {
    if (order.status.equals("held")) {
      order.status = status;
    }
    return order.status.equals(status) ? "200 " + status : order.refusal();
  }

  String refund(Order order, boolean restock) {
    if (order.live()) {
      order.status = "refunded";
      order.lines.forEach((sku, units) -> stock.merge(sku, restock ? 0 : -units, Integer::sum));
    }
    return order.status.equals("refunded") ? "200 refunded" : order.refusal();
  }

  String restock(String sku, int delta) {
    if (available(sku) + delta < 0) {
      return "409 insufficient_stock";
    }
    stock.merge(sku, delta, Integer::sum);
    return "200";
  }

  /** Stock, available, held and confirmed. */
  List<Integer> books(String sku) {
    return List.of(
        stock.get(sku),
        available(sku),
        units(sku, order -> order.status.equals("held")),
        units(sku, order -> order.status.equals("confirmed")));
  }

  private int available(String sku) {
    return stock.get(sku) - units(sku, Order::live);
  }

  private int units(String sku, java.util.function.Predicate<Order> which) {
    return orders.values().stream()
        .filter(which)
        .mapToInt(order -> order.lines.getOrDefault(sku, 0))
        .sum();
  }
}
