package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Answer;
import dev.sluice.cli.Api;
import dev.sluice.cli.Call;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.Node;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.local.Link;
import dev.sluice.local.SharedStack;
import dev.sluice.reconciler.Reconciler;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A gateway that refuses in bulk does so from memory, and stays honest. */
class LeaseTest extends SharedShop {
  private static Node one;
  private static Node other;

  @BeforeAll
  static void open() {
    one = shop.startGateway();
    other = shop.startGateway();
  }

  @AfterAll
  static void close() {
    one.close();
    other.close();
  }

  @Test
  void everyKindOfClosedSaleIsRefusedFromMemoryUntilItOpens() {
    String started = "starts_at: '2020-01-01T00:00:00Z'";
    Map.of(
            "starts_at: '2099-01-01T00:00:00Z'",
            "409 not_started",
            started + ", paused: true",
            "409 paused",
            started + ", ends_at: '2021-01-01T00:00:00Z'",
            "409 ended")
        .forEach(
            (closed, outcome) -> {
              ShopSale sale = shop.sale(5, "starts_at: '2099-01-01T00:00:00Z'");
              sale.patch(closed).expect("200");
              Knocking crowd = new Knocking(List.of(one.api()), 8, i -> sale.purchase("b" + i));
              try (crowd) {
                awaitRefusalsFromMemory(one, crowd, outcome);
                sale.patch(started + ", paused: false, ends_at: null").expect("200");
                crowd.awaitMore(1, "409 sold_out");
              }
              assertThat(crowd.outcomes().elementSet())
                  .containsOnly(outcome, "202 queued", "409 sold_out");
              sale.awaitBooks(5, 0, 5, 0);
            });
  }

  @Test
  void aWinnerWhoRetriesUnderALeaseGetsTheReservation() {
    ShopSale sale = shop.sale(3);
    ShopSale leased = sale.via(one.api());
    String early = sale.hold("early");
    String dropped = sale.hold("dropped");
    sale.cancel(dropped).expect("200 cancelled");
    sale.hold("second");
    sale.hold("third");

    try (Knocking crowd = new Knocking(List.of(one.api()), 8, i -> sale.purchase("b" + i))) {
      awaitRefusalsFromMemory(one, crowd, "409 sold_out");

      assertThat(leased.hold("early")).isEqualTo(early);
      leased.buy("early", "another", 1).expect("409 limit_reached");
      leased.buy("early", "k", 2).expect("422 idempotency_key_reused");
      leased.buy("dropped").expect("409 cancelled");
      leased.buy("greedy", "k", 2).expect("409 limit_reached");
      leased.buy("lost", "k", "{sku: 'hat'}").expect("422 unknown_sku");
      leased.confirm(early).expect("200 confirmed");
    }
  }

  @Test
  void aRestockIsSoldByEitherGatewayAndItsWinnerIsKnownToBoth() {
    ShopSale sale = shop.sale(20, "limit_per_buyer: 2");
    List<Api> both = List.of(one.api(), other.api());

    // The crowd wants pairs, so it leaves a single unit alone.
    try (Knocking crowd = new Knocking(both, 16, i -> sale.purchase("b" + i, "k", 2))) {
      for (Node seller : List.of(one, other)) {
        awaitRefusalsFromMemory(seller, crowd, "409 sold_out");
        String buyer = "late-" + seller.api().port();

        sale.restock(1).expect("200");
        Shop.eventually(
            () -> sale.via(seller.api()).send(sale.purchase(buyer)).expect("202 queued"));

        both.forEach(gateway -> sale.via(gateway).hold(buyer));
        crowd.awaitMore(500, "409 sold_out");
        both.forEach(gateway -> sale.via(gateway).hold(buyer));
      }
    }
    sale.awaitBooks(22, 0, 22, 0);
    sale.assertAgreement();
  }

  @Test
  void aWinnerIsStillKnownUnderALeaseAfterTheGateIsRebuilt() {
    ShopSale sale = shop.sale(30);
    IntStream.range(0, 30).forEach(i -> sale.hold("winner" + i));
    Consumer<Answer> honest =
        answer -> {
          if (answer.call().headers().get("Idempotency-Key").equals("k")) {
            answer.expect("201 held", "503 unavailable");
          }
        };

    try (Knocking crowd =
        new Knocking(
            List.of(one.api()),
            8,
            i ->
                i % 100 == 0
                    ? sale.purchase("winner" + i / 100 % 30)
                    : sale.purchase("b" + i, "x", 1),
            honest)) {
      awaitRefusalsFromMemory(one, crowd, "409 sold_out");
      // A quick rebuild could be over before any buyer had met the closed gate.
      shop.stop(Reconciler.class);
      assertThat(shop.redis().del(sale.gateKey("buyers"))).isOne();
      crowd.awaitMore(1, "503 unavailable");
      shop.startReconciler();
      Shop.eventually(() -> sale.hold("winner0"));
      crowd.awaitMore(40, "201 held");
    }
  }

  @Test
  void unknownSalesAndTheSalePageDoNotCostARedisCallEach() {
    ShopSale sale = shop.sale(5);
    try (Link link = Link.to(SharedStack.get().redis().port());
        Node gateway = shop.startGateway(Map.of("SLUICE_REDIS_URL", "redis://" + link.address()))) {
      long before = link.bytesToServer();

      List<Answer> answers =
          Crowd.send(
              List.of(gateway.api()),
              64,
              6000,
              i -> i % 2 == 0 ? Call.get(sale.path()) : shop.saleNamed("no-" + i).purchase("ann"));

      assertThat(Crowd.outcomes(answers))
          .isEqualTo(Map.of("200", 3000L, "404 unknown_sale", 3000L));
      assertThat(link.bytesToServer() - before).as("bytes to Redis").isLessThan(6000 * 5);
    }
  }

  /** With 8 connections a script call serves 8 requests at most, so fewer calls mean a lease. */
  private static void awaitRefusalsFromMemory(Node gateway, Knocking crowd, String outcome) {
    Shop.eventually(
        () -> {
          double calls = gateway.metric("gate_calls_total");
          double requests = gateway.metric("requests_total");
          crowd.awaitMore(500, outcome);
          assertThat(gateway.metric("gate_calls_total") - calls)
              .isLessThan((gateway.metric("requests_total") - requests) / 25);
        });
  }
}
