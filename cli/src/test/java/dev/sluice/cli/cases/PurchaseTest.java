package dev.sluice.cli.cases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Answer;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.ShopSale;
import dev.sluice.cli.Tokens;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;

class PurchaseTest extends SharedShop {
  private static final String TWO_ITEMS =
      "items: [{sku: 'hat', stock: 3, limit_per_buyer: 2}, {sku: 'bag', stock: 2}], limit_per_buyer: 3";

  @ConcurrentTest
  void aPurchaseIsQueuedAndThenHeldAtItsLocation() {
    ShopSale sale = shop.sale(5);

    Answer queued =
        sale.send(
            Call.post(
                    sale.path() + "/reservations",
                    "{buyer: 'u-17', items: [{sku: 'shoe'}], reference: 'cart-9'}")
                .key("7f3c9a"));

    queued.expect("202 queued");
    assertThat(queued.json())
        .isEqualTo(
            Call.json(
                """
                {id: '%s', sale: '%s', buyer: 'u-17', items: [{sku: 'shoe', quantity: 1}],
                 reference: 'cart-9', status: 'queued'}"""
                    .formatted(queued.id(), sale.id())));
    assertThat(queued.header("Location")).isEqualTo(sale.path(queued.id()));
    Answer held = sale.send(Call.get(queued.header("Location")).waiting(30)).expect("200 held");
    assertThat(held.field("reference")).isEqualTo("cart-9");
    assertThat(held.time("expires_at")).isEqualTo(held.time("held_at").plusSeconds(600));
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(5, 4, 1, 0));
  }

  @ConcurrentTest
  void oneKeyIsOneReservationAndRefusesAnotherBody() {
    ShopSale sale = shop.sale(10, "limit_per_buyer: 5");
    Answer first = sale.buy("ann", "k", 2).expect("201 held");

    Answer again = sale.send(sale.purchase("ann", "k", 2)).expect("201 held");

    assertThat(again.json()).isEqualTo(first.json());
    assertThat(again.header("Location")).isEqualTo(sale.path(first.id()));
    sale.buy("ann", "k", 3).expect("422 idempotency_key_reused");
    sale.send(
            Call.post(
                    sale.path() + "/reservations",
                    "{buyer: 'ann', items: [{sku: 'shoe', quantity: 2}], reference: 'other'}")
                .key("k"))
        .expect("422 idempotency_key_reused");
    assertThat(sale.ledger()).containsOnlyKeys(first.id());
    assertThat(sale.books().held()).isEqualTo(2);
  }

  @ConcurrentTest
  void manyCopiesOfOneRequestAtOnceMakeOneReservation() {
    ShopSale sale = shop.sale(10, "limit_per_buyer: 10");

    List<Answer> answers =
        Crowd.send(List.of(shop.gateway()), 50, 50, i -> sale.purchase("ann").waiting(30));

    assertThat(Crowd.outcomes(answers)).isEqualTo(Map.of("201 held", 50L));
    assertThat(sale.books().held()).isEqualTo(1);
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aKeyIsScopedToItsSaleAndBuyerAndMayBeQuoted() {
    ShopSale sale = shop.sale(10);
    String id = sale.hold("ann");

    assertThat(sale.buy("ann", "\"k\"", 1).expect("201 held").id()).isEqualTo(id);
    assertThat(sale.hold("bob")).isNotEqualTo(id);
    assertThat(shop.sale(10).hold("ann")).isNotEqualTo(id);
    sale.send(sale.purchase("cy").key(null))
        .expect("400 invalid_request")
        .naming("Idempotency-Key");
  }

  @ConcurrentTest
  void aRefusalAtTheGateIsForgottenSoItsKeyMaySucceedLater() {
    ShopSale sale = shop.sale(1);
    String first = sale.hold("ann");
    sale.buy("bob").expect("409 sold_out");

    sale.cancel(first).expect("200 cancelled");

    sale.hold("bob");
  }

  @ConcurrentTest
  void allLinesAreGrantedOrNone() {
    ShopSale sale = shop.sale(TWO_ITEMS);
    sale.buy("ann", "k", "{sku: 'hat'}, {sku: 'bag'}").expect("201 held");

    sale.buy("bob", "k", "{sku: 'hat'}, {sku: 'bag', quantity: 2}")
        .expect("409 insufficient_stock");
    sale.buy("bob", "k", "{sku: 'bag'}").expect("201 held");
    sale.buy("cy", "k", "{sku: 'hat'}, {sku: 'bag'}").expect("409 sold_out");

    assertThat(sale.show().field("items/0/available")).isEqualTo("2");
    sale.buy("cy", "k", "{sku: 'hat', quantity: 2}").expect("201 held");
    sale.assertAgreement();
  }

  @ConcurrentTest
  void limitsCountLiveUnitsForEachItemAndOverAllItems() {
    ShopSale sale = shop.sale(TWO_ITEMS);
    sale.buy("ann", "0", "{sku: 'hat', quantity: 3}").expect("409 limit_reached");
    String hats = sale.buy("ann", "1", "{sku: 'hat', quantity: 2}").expect("201 held").id();
    sale.confirm(hats).expect("200 confirmed");

    sale.buy("ann", "2", "{sku: 'hat'}").expect("409 limit_reached");
    sale.buy("ann", "3", "{sku: 'bag', quantity: 2}").expect("409 limit_reached");
    String bag = sale.buy("ann", "4", "{sku: 'bag'}").expect("201 held").id();

    Answer refused = sale.buy("ann", "5", "{sku: 'bag'}").expect("409 limit_reached");
    assertThat(refused.json().get("reservations").findValuesAsText("id"))
        .containsExactlyInAnyOrder(hats, bag);
    sale.refund(hats, true).expect("200 refunded");
    sale.buy("ann", "6", "{sku: 'hat', quantity: 2}").expect("201 held");
  }

  @ConcurrentTest
  void oneBuyerWithManyKeysAtOnceStaysWithinTheLimit() {
    ShopSale sale = shop.sale(100, "limit_per_buyer: 3");

    List<Answer> answers =
        Crowd.send(
            List.of(shop.gateway()), 40, 40, i -> sale.purchase("ann", "k" + i, 1).waiting(30));

    assertThat(Crowd.outcomes(answers)).isEqualTo(Map.of("201 held", 3L, "409 limit_reached", 37L));
  }

  @ConcurrentTest
  void refusalsFollowTheStatedPrecedence() {
    Instant now = Instant.now();
    ShopSale early = shop.sale(1, "starts_at: '" + now.plusSeconds(3600) + "'");
    early.patch("paused: true").expect("200");
    early.buy("ann", "k", 2).expect("409 not_started");

    ShopSale sale =
        shop.sale(
            "items: [{sku: 'shoe', stock: 1}, {sku: 'hat', stock: 1}], limit_per_buyer: 3, starts_at: '"
                + now.minusSeconds(60)
                + "'");
    sale.hold("ann");
    sale.buy("bob", "k", "{sku: 'hat', quantity: 2}").expect("409 insufficient_stock");
    sale.buy("bob", "k", "{sku: 'hat', quantity: 2}, {sku: 'shoe'}").expect("409 sold_out");
    sale.buy("ann", "2", 3).expect("409 limit_reached");
    sale.buy("bob", "k", 4).expect("409 limit_reached");
    sale.patch("ends_at: '" + now.minusSeconds(1) + "'").expect("200");
    sale.buy("ann", "2", 3).expect("409 ended");
    sale.patch("paused: true").expect("200");
    sale.buy("ann", "2", 3).expect("409 paused");

    sale.buy("ann").expect("201 held");
  }

  @ConcurrentTest
  void whatDoesNotExistIsAProblemThatNamesIt() {
    ShopSale sale = shop.sale(1);
    String elsewhere = shop.sale(1).hold("ann");

    Answer problem = shop.saleNamed("no-such-sale").buy("ann").expect("404 unknown_sale");

    assertThat(problem.header("Content-Type")).isEqualTo("application/problem+json");
    assertThat(problem.json().get("status").intValue()).isEqualTo(404);
    assertThat(problem.field("title")).isNotBlank();
    assertThat(problem.field("detail")).isNotBlank();
    shop.saleNamed("no-such-sale").page().expect("404 unknown_sale");
    sale.buy("ann", "k", "{sku: 'Shoe'}").expect("422 unknown_sku").naming("Shoe");
    for (String id : List.of(elsewhere, "nonsense")) {
      sale.read(id).expect("404 unknown_reservation");
      sale.confirm(id).expect("404 unknown_reservation");
      sale.cancel(id).expect("404 unknown_reservation");
      sale.refund(id, true).expect("404 unknown_reservation");
      sale.extend(id, 5).expect("404 unknown_reservation");
    }
  }

  @ConcurrentTest
  void aSaleWithNoHoldConfirmsAtOnceAndOnlyForTheServiceKey() {
    ShopSale sale = shop.sale(2, "hold_seconds: 0");

    Answer bought = sale.buy("ann").expect("201 confirmed");

    assertThat(bought.json().has("expires_at")).isFalse();
    sale.send(sale.purchase("bob").as(Tokens.of("bob"))).expect("403 forbidden");
    sale.confirm(bought.id()).expect("200 confirmed");
    sale.cancel(bought.id()).expect("409 already_confirmed");
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(2, 1, 0, 1));
    sale.assertAgreement();
  }

  @ConcurrentTest
  void buyersAreMatchedExactlyAndAnIntegerMeansItsDigits() {
    ShopSale sale = shop.sale(10);
    for (String buyer : List.of("ann", "Ann", "caf\u00e9", "cafe\u0301", "007", "7")) {
      assertThat(sale.buy(buyer).expect("201 held").field("buyer")).isEqualTo(buyer);
    }
    String digits = "123456789012345678901234567890";
    String body = "{buyer: " + digits + ", items: [{sku: 'shoe'}]}";

    Answer number = sale.send(Call.post(sale.path() + "/reservations", body).key("k"));

    assertThat(number.expect("202 queued").json().get("buyer").textValue()).isEqualTo(digits);
    assertThat(sale.hold(digits)).isEqualTo(number.id());
  }

  @ConcurrentTest
  void aBuyersListHasOnlyTheirLiveReservations() {
    ShopSale sale = shop.sale(10, "limit_per_buyer: 5");
    String buyer = "a&b +c/\u00e9;";
    String held = sale.buy(buyer, "1", 1).id();
    String confirmed = sale.confirm(sale.buy(buyer, "2", 1).id()).id();
    sale.cancel(sale.buy(buyer, "3", 1).id()).expect("200 cancelled");
    sale.hold("bob");
    String list = sale.path() + "/reservations";

    Answer live = sale.send(Call.get(list + "?buyer=" + URLEncoder.encode(buyer, UTF_8)));

    assertThat(live.expect("200").json().get("reservations").findValuesAsText("id"))
        .containsExactlyInAnyOrder(held, confirmed);
    assertThat(sale.send(Call.get(list + "?buyer=cy")).json())
        .isEqualTo(Call.json("{reservations: []}"));
    sale.send(Call.get(list)).expect("400 invalid_request").naming("buyer");
  }
}
