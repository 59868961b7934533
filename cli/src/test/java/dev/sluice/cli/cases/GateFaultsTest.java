package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.Node;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.common.runtime.Role;
import dev.sluice.local.Link;
import dev.sluice.local.SharedStack;
import dev.sluice.reconciler.AuditReport;
import dev.sluice.reconciler.Reconciler;
import dev.sluice.worker.Worker;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Redis loses data, is edited, or its replies go missing. */
class GateFaultsTest {
  private Shop shop;

  @BeforeEach
  void open() {
    shop = Shop.start();
  }

  @AfterEach
  void close() {
    shop.close();
  }

  @ConcurrentTest
  void aClaimWhoseGatewayWentBeforeSendingItIsHeldWithOrWithoutARetry() {
    ShopSale sale = shop.sale(2);
    shop.stop(Reconciler.class);
    claimWithoutSending(sale, "patient", "hasty");
    assertThat(sale.show().field("queued")).isEqualTo("2");
    assertThat(sale.ledger()).isEmpty();
    sale.buy("other").expect("409 sold_out");

    sale.hold("hasty");
    shop.startReconciler();

    sale.awaitBooks(2, 0, 2, 0);
    Shop.eventually(() -> assertThat(shop.metric("claims_resent_total")).isPositive());
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aClaimWhoseReplyIsLostTakesOneUnitAndIsNeverCalledRefused() {
    ShopSale sale = shop.sale(5);
    try (Link link = Link.to(SharedStack.get().redis().port());
        Node gateway = shop.startGateway(Map.of("SLUICE_REDIS_URL", "redis://" + link.address()))) {
      ShopSale behind = sale.via(gateway.api());
      behind.hold("first");
      link.loseReplyTo("unlucky", Link.Fault.RESET);

      behind.buy("unlucky").expect("503 outcome_unknown", "201 held");

      assertThat(link.faultsFired()).isOne();
      Shop.eventually(() -> behind.hold("unlucky"));
    }
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(5, 3, 2, 0));
    sale.assertAgreement();
  }

  @ConcurrentTest
  void everyScriptMayRunTwice() throws Exception {
    try (ScriptDoubler redis = new ScriptDoubler(SharedStack.get().redis().port());
        Shop twice = Shop.start(Map.of("SLUICE_REDIS_URL", redis.url()))) {
      ShopSale sale =
          twice.sale(9, "lanes: 2, limit_per_buyer: 9, starts_at: '2020-01-01T00:00:00Z'");
      sale.allow("PUT", "", "ann\nbob\n").expect("200");
      sale.cancel(sale.hold("bob")).expect("200 cancelled");
      sale.restock(-1).expect("200");
      Shop.eventually(() -> sale.buy("ann", "k", 7).expect("201 held"));
      sale.confirm(sale.buy("ann", "k", 7).id()).expect("200 confirmed");
      twice.redis().hincrby(sale.gateKey("meta"), "available:0", 3);
      assertThat(twice.audit(sale.id(), true).driftRemains()).isTrue();
      assertThat(twice.audit(sale.id(), false).driftRemains()).isFalse();
      sale.assertAgreement();

      twice.emptyRedis();
      Shop.eventually(() -> sale.buy("bob", "last", 1).expect("201 held"));
      Crowd.send(twice.gateways(), 16, 1000, i -> sale.purchase("bob", "k" + i, 1));
      sale.confirm(sale.buy("bob", "last", 1).id()).expect("200 confirmed");
      sale.assertAgreement();
      sale.patch("ends_at: '2021-01-01T00:00:00Z'").expect("200");
      twice.admin().post(sale.path() + "/archive", "{}").expect("200");

      assertThat(sale.books()).isEqualTo(new ShopSale.Books(8, 0, 0, 8));
      assertThat(redis.doubled())
          .hasSameSizeAs(Class.forName("dev.sluice.reserver.Script").getEnumConstants());
    }
  }

  @ConcurrentTest
  void queuedUnitsAndBuyersLimitsOutliveARestartAndAnEmptiedRedis() {
    ShopSale sale = shop.sale(10, "limit_per_buyer: 7");
    shop.stop(Worker.class);
    String id = sale.send(sale.purchase("ann", "k", 4)).expect("202 queued").id();
    Runnable sixAreFree =
        () -> {
          sale.buy("bob", "k", 7).expect("409 insufficient_stock");
          sale.buy("ann", "more", 4).expect("409 limit_reached");
          assertThat(sale.send(Call.get(sale.path())).field("items/0/available")).isEqualTo("6");
        };

    shop.stop(Role.class);
    Stream.<Runnable>of(shop::startReconciler, shop::startAdmin, shop::startGateway)
        .forEach(Runnable::run);
    sixAreFree.run();

    shop.emptyRedis();
    sale.buy("bob").expect("503 unavailable");
    // The catalog is back, but no gate can open while the log has purchases that are undecided.
    Shop.eventually(() -> assertThat(shop.redis().exists(sale.gateKey("meta"))).isOne());
    sale.buy("bob").expect("503 unavailable");
    sale.read(id).expect("503 unavailable");
    shop.startWorker();

    Shop.eventually(() -> sale.read(id).expect("200 held"));
    Shop.eventually(sixAreFree::run);
    sale.buy("bob", "k", 6).expect("201 held");
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aHoldStillExpiresAfterRedisIsEmptiedButNotWhileItCannotBePaid() {
    ShopSale sale = shop.sale(2, "hold_seconds: 5");
    shop.stop(Reconciler.class);
    String unpaid = sale.hold("ann");
    Answer paid = sale.buy("bob").expect("201 held");

    shop.emptyRedis();
    sale.confirm(paid.id()).expect("503 unavailable");
    Shop.awaitClock(paid.time("expires_at").plusSeconds(1));
    shop.startReconciler();

    Shop.eventually(() -> sale.confirm(paid.id()).expect("200 confirmed"));
    sale.awaitStatus(unpaid, "expired");
    sale.hold("cy");
  }

  @ConcurrentTest
  void workInFlightIsNotDriftAndRealDriftIsRepairedOnceWhileSelling() {
    ShopSale sale = shop.sale("items: [{sku: 'shoe', stock: 10}, {sku: 'sock', stock: 1000000}]");
    shop.stop(Worker.class);
    List.of("a", "b", "c").forEach(sale::queue);
    assertThat(shop.audit(sale.id(), true).findings()).isEmpty();
    shop.startWorker();
    sale.awaitBooks(1_000_010, 1_000_007, 3, 0);
    sale.awaitVerdicts();

    try (Knocking crowd =
        new Knocking(
            shop.gateways(),
            2,
            i -> sale.purchase("s" + i, "k", "{sku: 'sock'}").waiting(30),
            answer -> answer.expect("201 held"))) {
      crowd.awaitMore(5, "201 held");
      shop.redis().hincrby(sale.gateKey("meta"), "available:0", -2);

      AuditReport dry = shop.audit(sale.id(), true);
      assertThat(dry.driftRemains()).isTrue();
      assertThat(dry.json().get("findings")).hasSize(1);
      JsonNode finding = dry.json().at("/findings/0");
      assertThat(finding.get("sku").asText()).isEqualTo("shoe");
      assertThat(finding.get("expected").asInt() - finding.get("found").asInt()).isEqualTo(2);
      assertThat(shop.redis().hget(sale.gateKey("meta"), "available:0")).isEqualTo("5");

      Call repair = Call.post("/v1/reconciliations", "{sale: '" + sale.id() + "'}");
      List<Answer> rivals = Crowd.send(List.of(shop.admin()), 2, 2, i -> repair);
      assertThat(rivals)
          .allMatch(Answer::ok)
          .anyMatch(each -> each.field("findings/0/repaired").equals("true"));
      assertThat(shop.redis().hget(sale.gateKey("meta"), "available:0")).isEqualTo("7");
      assertThat(shop.audit(sale.id(), false).findings()).isEmpty();
      crowd.awaitMore(5, "201 held");
    }
    assertThat(shop.admin().get("/v1/reconciliations").json().findValuesAsText("repaired"))
        .contains("true");
    sale.assertAgreement();
  }

  /** Redis makes each claim, and its gateway is gone before it hears of that. */
  private void claimWithoutSending(ShopSale sale, String... buyers) {
    for (String buyer : buyers) {
      try (Link link = Link.to(SharedStack.get().redis().port());
          Node gateway =
              shop.startGateway(Map.of("SLUICE_REDIS_URL", "redis://" + link.address()))) {
        ShopSale behind = sale.via(gateway.api());
        behind.buy("greedy", "k", 2).expect("409 limit_reached");
        link.loseReplyTo(buyer, Link.Fault.SILENCE);
        behind.buy(buyer).expect("503 outcome_unknown");
        assertThat(link.faultsFired()).isOne();
      }
    }
  }
}
