package dev.sluice.cli.cases;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.sluice.cli.Answer;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random histories through the real stores, step by step against {@link Model}. */
class ModelTest extends SharedShop {
  /** Other histories: {@code -Dsluice.seed=N}. */
  private static final long SEED = Long.getLong("sluice.seed", 1);

  private static final int STEPS = 400;
  private static final List<String> SKUS = List.of("a", "b", "c");

  private final Model model = new Model(Map.of("a", 6, "b", 9, "c", 2), Map.of("a", 2), 4);
  private final Set<String> seen = new TreeSet<>();
  private Random random;
  private ShopSale sale;

  @ConcurrentTest
  void aSaleOnOneLaneAnswersAsTheModelDoes() {
    play(SEED, 1);
  }

  @ConcurrentTest
  void aSaleOnSeveralLanesAnswersAsTheModelDoes() {
    play(SEED + 1, 3);
  }

  private void play(long seed, int lanes) {
    random = new Random(seed);
    sale =
        shop.sale(
            "items: [{sku: 'a', stock: 6, limit_per_buyer: 2}, {sku: 'b', stock: 9}, {sku: 'c', stock: 2}],"
                + " limit_per_buyer: 4, lanes: "
                + lanes);
    for (int step = 1; step <= STEPS; step++) {
      try {
        if (step % 150 == 0) {
          letAHoldExpire("slow" + step);
        }
        step();
      } catch (AssertionError e) {
        throw new AssertionError("Step " + step + " of seed " + seed + ": " + e.getMessage(), e);
      }
    }

    assertThat(Maps.transformValues(sale.ledger(), each -> each.get("status").asText()))
        .isEqualTo(model.orders().stream().collect(Collectors.toMap(o -> o.id, o -> o.status)));
    for (JsonNode item : sale.show().json().get("items")) {
      assertThat(Stream.of("stock", "available", "held", "confirmed").map(f -> item.get(f).asInt()))
          .isEqualTo(model.books(item.get("sku").asText()));
    }
    sale.assertAgreement();
    assertThat(seen)
        .contains("200 confirmed", "200 cancelled", "200 refunded", "409 hold_expired")
        .contains("409 sold_out", "409 insufficient_stock", "409 limit_reached");
  }

  private void step() {
    int dice = random.nextInt(100);
    if (dice < 45 || model.orders().isEmpty()) {
      Map<String, Integer> lines = new TreeMap<>();
      do {
        lines.put(any(SKUS), 1 + random.nextInt(2));
      } while (random.nextInt(3) == 0);
      buy("u" + random.nextInt(12), "k" + random.nextInt(40), lines);
    } else if (dice < 88) {
      List<Model.Order> live = model.orders().stream().filter(Model.Order::live).toList();
      actOn(any(live.isEmpty() || random.nextInt(3) == 0 ? model.orders() : live));
    } else if (dice < 96) {
      String sku = any(SKUS);
      int delta = any(List.of(-3, -1, 1, 2, 3));
      String key = "r" + random.nextLong();
      String expected = model.restock(sku, delta);
      check(expected, () -> sale.restock(sku, delta, key));
      check(expected, () -> sale.restock(sku, delta, key));
    } else {
      change(random.nextInt(6) == 0, 2 + random.nextInt(4), 600);
    }
  }

  private void actOn(Model.Order order) {
    boolean restock = random.nextInt(4) > 0;
    switch (random.nextInt(5)) {
      case 0 -> check(model.move(order, "confirmed"), () -> sale.confirm(order.id));
      case 1 -> check(model.move(order, "cancelled"), () -> sale.cancel(order.id));
      case 2 -> check(model.move(order, "held"), () -> sale.extend(order.id, 700));
      case 3 -> check(model.refund(order, restock), () -> sale.refund(order.id, restock));
      default -> buy(order.buyer, order.key, order.lines);
    }
  }

  private void letAHoldExpire(String buyer) {
    check(model.restock("b", 1), () -> sale.restock("b", 1, buyer));
    change(false, model.limit, 1);
    buy(buyer, "k", Map.of("b", 1));
    change(false, model.limit, 600);
    Model.Order order = model.order(buyer, "k");
    sale.awaitStatus(order.id, "expired");
    order.status = "expired";
    check(model.move(order, "confirmed"), () -> sale.confirm(order.id));
  }

  private void change(boolean paused, int limit, int holdSeconds) {
    model.paused = paused;
    model.limit = limit;
    sale.patch(
            "paused: %s, limit_per_buyer: %d, hold_seconds: %d"
                .formatted(paused, limit, holdSeconds))
        .expect("200");
  }

  private void buy(String buyer, String key, Map<String, Integer> lines) {
    String items =
        lines.entrySet().stream()
            .map(line -> "{sku: '" + line.getKey() + "', quantity: " + line.getValue() + "}")
            .collect(Collectors.joining(","));
    Answer answer = check(model.buy(buyer, key, lines), () -> sale.buy(buyer, key, items));
    if (answer.ok()) {
      Model.Order order = model.order(buyer, key);
      order.id = requireNonNullElse(order.id, answer.id());
      assertThat(answer.id()).isEqualTo(order.id);
    }
  }

  /**
   * Repeats a call after a 503, as the contract tells a client to. A quick run of refusals also
   * earns a lease, so a refusal may be out of date, but not a second later.
   */
  private Answer check(String expected, Supplier<Answer> call) {
    Answer answer = call.get();
    for (int tries = 0; answer.status() == 503 && tries < 5; tries++) {
      answer = call.get();
    }
    if (!answer.outcome().equals(expected) && answer.outcome().matches("409 (paused|sold_out)")) {
      Shop.awaitClock(Instant.now().plusSeconds(1));
      answer = call.get();
    }
    seen.add(expected);
    return answer.expect(expected);
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
