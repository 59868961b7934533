package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Answer;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

class HoldTest extends SharedShop {
  @ConcurrentTest
  void aConfirmIsInTheLedgerWhenItIsAnsweredAndMayBeRepeated() {
    ShopSale sale = shop.sale(2);
    String id = sale.hold("ann");
    Call confirm = Call.post(sale.path(id) + "/confirm", "{payment_reference: 'pay-1'}");

    Answer confirmed = sale.send(confirm).expect("200 confirmed");

    assertThat(sale.ledger().get(id)).isEqualTo(confirmed.json());
    assertThat(confirmed.field("payment_reference")).isEqualTo("pay-1");
    assertThat(sale.send(confirm).expect("200 confirmed").json()).isEqualTo(confirmed.json());
    sale.buy("ann").expect("201 confirmed");
    sale.cancel(id).expect("409 already_confirmed");
    sale.extend(id, 60).expect("409 already_confirmed", "409 not_held");
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(2, 1, 0, 1));
  }

  @ConcurrentTest
  void aCancelledReservationStaysDeadAndFreesItsUnitAndItsBuyer() {
    ShopSale sale = shop.sale(1);
    String id = sale.hold("ann");

    sale.cancel(id).expect("200 cancelled");

    sale.cancel(id).expect("200 cancelled");
    sale.confirm(id).expect("409 cancelled");
    sale.extend(id, 60).expect("409 cancelled");
    sale.refund(id, true).expect("409 cancelled");
    sale.read(id).expect("200 cancelled");
    assertThat(sale.buy("ann").expect("409 cancelled").field("reservation/id")).isEqualTo(id);
    sale.buy("ann", "again", 1).expect("201 held");
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aRefundPutsUnitsBackOnSaleOrTakesThemOutOfStockOnce() {
    ShopSale sale = shop.sale(3);
    String back = sale.confirm(sale.hold("ann")).id();
    String broken = sale.confirm(sale.hold("bob")).id();
    String unpaid = sale.hold("cy");
    sale.send(Call.post(sale.path(back) + "/refund", "{}"))
        .expect("400 invalid_request")
        .naming("restock");

    for (int repeat = 0; repeat < 2; repeat++) {
      sale.refund(back, true).expect("200 refunded");
      sale.refund(broken, false).expect("200 refunded");
      sale.refund(unpaid, true).expect("200 refunded");
    }
    sale.refund(broken, true).expect("200 refunded");

    assertThat(sale.books()).isEqualTo(new ShopSale.Books(2, 2, 0, 0));
    sale.confirm(unpaid).expect("409 refunded");
    sale.cancel(back).expect("409 refunded");
    sale.buy("ann").expect("409 refunded");
    sale.hold("dee");
    sale.hold("eve");
    sale.buy("fay").expect("409 sold_out");
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aPaymentThatComesAfterTheUnitWasResoldIsRefused() {
    ShopSale sale = shop.sale(1, "hold_seconds: 1");
    String late = sale.hold("ann");
    sale.patch("hold_seconds: 600").expect("200");

    Answer expired = sale.awaitStatus(late, "expired");
    String resold = sale.hold("bob");

    assertThat(expired.time("expired_at")).isAfterOrEqualTo(expired.time("expires_at"));
    sale.confirm(late).expect("409 hold_expired");
    sale.extend(late, 60).expect("409 hold_expired");
    sale.refund(late, true).expect("409 hold_expired");
    assertThat(sale.buy("ann").expect("409 hold_expired").field("reservation/id")).isEqualTo(late);
    sale.confirm(resold).expect("200 confirmed");
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(1, 0, 0, 1));
  }

  @ConcurrentTest
  void tenConfirmsAtOnceMoveStockOnce() {
    ShopSale sale = shop.sale(5);
    Call confirm = Call.of("POST", sale.path(sale.hold("ann")) + "/confirm");

    List<Answer> answers = Crowd.send(List.of(shop.gateway()), 10, 10, i -> confirm);

    assertThat(Crowd.outcomes(answers)).isEqualTo(Map.of("200 confirmed", 10L));
    assertThat(answers).extracting(answer -> answer.field("version")).containsOnly("2");
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(5, 4, 0, 1));
    sale.assertAgreement();
  }

  @ConcurrentTest
  void twoCancelsThatRaceExpiryReturnTheUnitOnce() {
    ShopSale sale = shop.sale(200, "hold_seconds: 4");
    List<Answer> holds =
        Crowd.send(List.of(shop.gateway()), 200, 200, i -> sale.purchase("b" + i).waiting(30));
    Iterator<Answer> next = holds.iterator();
    Set<String> outcomes = new HashSet<>();
    Shop.awaitClock(holds.get(0).time("expires_at").minusMillis(1500));

    // One hold after another gets its two cancels, until expiry has overtaken them.
    Shop.eventually(
        () -> {
          Call cancel = Call.of("POST", sale.path(next.next().id()) + "/cancel");
          CompletableFuture<Answer> one = shop.gateway().sendAsync(cancel);
          outcomes.add(sale.send(cancel).outcome() + ", " + one.join().outcome());
          assertThat(outcomes).contains("409 hold_expired, 409 hold_expired");
        });

    assertThat(outcomes)
        .containsExactlyInAnyOrder(
            "200 cancelled, 200 cancelled", "409 hold_expired, 409 hold_expired");
    sale.awaitBooks(200, 200, 0, 0);
    assertThat(sale.ledger().values()).allMatch(each -> each.get("version").asInt() == 2);
    sale.assertAgreement();
  }

  @ConcurrentTest
  void anExtensionNeverShortensAHoldAndStopsAtTheCap() {
    ShopSale sale = shop.sale(1, "hold_seconds: 60, max_hold_seconds: 300");
    Answer held = sale.buy("ann");
    assertThat(sale.extend(held.id(), 1).expect("200 held").time("expires_at"))
        .isEqualTo(held.time("expires_at"));

    Instant asked = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    Answer longer = sale.extend(held.id(), 120).expect("200 held");
    Answer capped = sale.extend(held.id(), 301).expect("200 held");

    assertThat(longer.time("expires_at"))
        .isBetween(asked.plusSeconds(120), Instant.now().plusSeconds(120));
    assertThat(longer.json().path("capped").asBoolean()).isFalse();
    assertThat(capped.time("expires_at")).isEqualTo(held.time("held_at").plusSeconds(300));
    assertThat(capped.json().path("capped").asBoolean()).isTrue();
    assertThat(sale.extend(held.id(), 301).json()).isEqualTo(capped.json());
    sale.extend(held.id(), 0).expect("400 invalid_request").naming("seconds");
    sale.assertAgreement();
  }

  @ConcurrentTest
  void anExtendedHoldOutlivesItsFirstDeadlineAndThenExpires() {
    ShopSale sale = shop.sale(2, "hold_seconds: 4");
    String id = sale.hold("ann");
    Instant deadline = sale.extend(id, 5).expect("200 held").time("expires_at");

    assertThat(sale.awaitStatus(id, "expired").time("expired_at")).isAfterOrEqualTo(deadline);
  }

  @ConcurrentTest
  void holdsCanBeSettledWhileTheSaleIsPausedOrEnded() {
    for (String closed : List.of("paused: true", "ends_at: '2021-01-01T00:00:00Z'")) {
      ShopSale sale = shop.sale(3, "starts_at: '2020-01-01T00:00:00Z'");
      String paid = sale.hold("ann");
      String dropped = sale.hold("bob");
      sale.patch(closed).expect("200");
      sale.buy("cy").expect("409 paused", "409 ended");

      sale.extend(paid, 900).expect("200 held");
      sale.confirm(paid).expect("200 confirmed");
      sale.cancel(dropped).expect("200 cancelled");
      sale.refund(paid, true).expect("200 refunded");

      assertThat(sale.books()).isEqualTo(new ShopSale.Books(3, 3, 0, 0));
    }
  }
}
