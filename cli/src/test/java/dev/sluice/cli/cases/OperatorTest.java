package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

class OperatorTest extends SharedShop {
  private static final String LATER = "starts_at: '2099-01-01T00:00:00Z'";

  @ConcurrentTest
  void aNewSaleHasTheStatedDefaults() {
    JsonNode sale = shop.sale(7).show().json();

    Call.json(
            """
            {state: 'open', ends_at: null, paused: false, limit_per_buyer: 1, hold_seconds: 600,
             max_hold_seconds: 3600, lanes: 1, show_stock: false, allow_list: false, queued: 0,
             totals: {stock: 7, available: 7, held: 0, confirmed: 0}}""")
        .properties()
        .forEach(field -> assertThat(sale.get(field.getKey())).isEqualTo(field.getValue()));
  }

  @ConcurrentTest
  void repeatingARestockOrTheCreationChangesNothing() {
    ShopSale sale = shop.sale(10);
    List.of("a", "b", "c", "d").forEach(sale::hold);

    sale.restock("shoe", 5, "delivery-1").expect("200");
    sale.restock("shoe", 5, "delivery-1").expect("200");
    sale.put("items: [{sku: 'shoe', stock: 10}]").expect("200");

    assertThat(sale.books()).isEqualTo(new ShopSale.Books(15, 11, 4, 0));
    sale.restock("shoe", 6, "delivery-1").expect("422 idempotency_key_reused");
    sale.restock("shoe", 6, null).expect("400 invalid_request").naming("Idempotency-Key");
    sale.restock("hat", 6, "delivery-2").expect("422 unknown_sku");
    assertThat(Crowd.send(shop.gateways(), 4, 20, i -> sale.purchase("n" + i)))
        .filteredOn(Answer::ok)
        .hasSize(11);
  }

  @ConcurrentTest
  void racingCopiesOfACreationOrARestockCountOnce() {
    ShopSale sale = shop.unmadeSale();
    Call create =
        Call.of("PUT", sale.path())
            .body(Call.json("{items: [{sku: 'shoe', stock: 10}], starts_at: 'now', lanes: 2}"));
    Call restock = Call.post(sale.path() + "/stock", "{sku: 'shoe', delta: 5}").key("more");
    Call cut = Call.post(sale.path() + "/stock", "{sku: 'shoe', delta: -2}").key("less");

    List<Answer> created = Crowd.send(List.of(shop.admin()), 6, 6, i -> create);
    List<Answer> changed = Crowd.send(List.of(shop.admin()), 8, 8, i -> i % 2 == 0 ? restock : cut);

    assertThat(Crowd.outcomes(created)).isEqualTo(Map.of("201", 1L, "200", 5L));
    assertThat(Crowd.outcomes(changed)).isEqualTo(Map.of("200", 8L));
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(13, 13, 0, 0));
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aCutTakesOnlyFreeUnitsAndSaysHowManyThereAre() {
    ShopSale sale = shop.sale(20, "limit_per_buyer: 5");
    sale.buy("ann", "k", 3).expect("201 held");

    sale.restock("shoe", -18, "cut").expect("409 insufficient_stock").naming("17");
    sale.restock("shoe", -17, "cut").expect("200");
    sale.restock("shoe", -17, "cut").expect("200");

    assertThat(sale.books()).isEqualTo(new ShopSale.Books(3, 0, 3, 0));
    sale.buy("bob").expect("409 sold_out");
    sale.assertAgreement();
  }

  @ConcurrentTest
  void cutsDuringASaleNeverTurnAQueuedBuyerAway() {
    ShopSale sale = shop.sale(600);
    CompletableFuture<List<Answer>> buying =
        CompletableFuture.supplyAsync(
            () -> Crowd.send(List.of(shop.gateway()), 8, 700, i -> sale.purchase("b" + i)));
    int cut = 0;
    while (sale.restock(-7).expect("200", "409 insufficient_stock").ok()) {
      cut += 7;
    }

    long winners = buying.join().stream().filter(Answer::ok).count();

    sale.awaitBooks(600 - cut, 600 - cut - winners, winners, 0);
    assertThat(sale.ledger()).hasSize((int) winners);
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aPatchChangesOnlyWhatItNamesAndRulesTheNextPurchase() {
    ShopSale sale = shop.sale(20, "hold_seconds: 100");
    Answer before = sale.buy("ann", "1", 1).expect("201 held");

    Answer patched = sale.patch("limit_per_buyer: 3").expect("200");

    assertThat(patched.field("hold_seconds")).isEqualTo("100");
    sale.buy("ann", "2", 2).expect("201 held");
    sale.patch("items: [{sku: 'shoe', limit_per_buyer: 1}], hold_seconds: 200").expect("200");
    sale.buy("bob", "1", 2).expect("409 limit_reached");
    Answer after = sale.buy("bob", "1", 1).expect("201 held");
    assertThat(after.time("expires_at")).isEqualTo(after.time("held_at").plusSeconds(200));
    assertThat(sale.buy("ann", "1", 1).json()).isEqualTo(before.json());
    sale.buy("ann", "2", 2).expect("201 held");
    sale.patch("lanes: 2").expect("400 invalid_request").naming("lanes");
    sale.patch("max_hold_seconds: 199").expect("400 invalid_request").naming("max_hold_seconds");
    sale.patch("ends_at: '2020-01-01T00:00:00Z'").expect("400 invalid_request").naming("ends_at");
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aPauseAndAResumeAreFeltAtOnce() {
    ShopSale sale = shop.sale(5);

    for (String buyer : List.of("ann", "bob", "cy")) {
      assertThat(sale.patch("paused: true").field("state")).isEqualTo("paused");
      sale.buy(buyer).expect("409 paused");
      assertThat(sale.patch("paused: false").field("state")).isEqualTo("open");
      sale.hold(buyer);
    }
  }

  @ConcurrentTest
  void aSaleCanBeReplacedUntilItStarts() {
    ShopSale sale = shop.sale(5, LATER);
    sale.buy("ann").expect("409 not_started");

    sale.put("items: [{sku: 'hat', stock: 2}, {sku: 'shoe', stock: 1}], lanes: 2")
        .expect("200", "201");

    sale.hold("ann");
    sale.buy("bob", "k", "{sku: 'hat'}").expect("201 held");
    sale.put("items: [{sku: 'shoe', stock: 9}]").expect("409 already_started");
    shop.admin().delete(sale.path()).expect("409 already_started");
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(3, 1, 2, 0));
  }

  @ConcurrentTest
  void aSaleWithBuyersCannotBeDeletedByMovingItsStart() {
    ShopSale sale = shop.sale(5);
    String id = sale.hold("ann");

    sale.patch(LATER).expect("200", "409 already_started");

    shop.admin().delete(sale.path()).expect("409 already_started");
    sale.put("items: [{sku: 'shoe', stock: 9}], " + LATER).expect("409 already_started");
    sale.confirm(id).expect("200 confirmed");
  }

  @ConcurrentTest
  void aDeletedSaleLeavesNothingBehindAndItsIdIsFreeAgain() {
    ShopSale sale = shop.sale(5, LATER);
    sale.allow("PUT", "", "bob\n").expect("200");
    sale.page().expect("200");
    String keys = sale.gateKey("*");

    shop.admin().delete(sale.path()).expect("204");

    shop.admin().get(sale.path()).expect("404 unknown_sale");
    sale.buy("ann").expect("404 unknown_sale");
    Shop.eventually(() -> sale.page().expect("404 unknown_sale"));
    Shop.eventually(() -> assertThat(shop.redis().keys(keys)).isEmpty());
    sale.put("items: [{sku: 'shoe', stock: 1}]").expect("201");
    sale.hold("ann");
  }
}
