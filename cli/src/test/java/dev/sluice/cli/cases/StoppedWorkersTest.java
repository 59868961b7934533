package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Answer;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.worker.Worker;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** What buyers are told while no worker runs, and what the ledger makes of it afterwards. */
class StoppedWorkersTest {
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
  void aConfirmSentBeforeTheDeadlineWinsHoweverLateItIsDecided() {
    ShopSale sale = shop.sale(2, "hold_seconds: 5");
    Answer paid = sale.buy("ann").expect("201 held");
    Answer unpaid = sale.buy("bob").expect("201 held");
    shop.stop(Worker.class);

    Answer unknown = sale.confirm(paid.id()).expect("503 outcome_unknown");
    Shop.awaitClock(unpaid.time("expires_at"));
    shop.startWorker();

    assertThat(unknown.header("Retry-After")).isNotNull();
    assertThat(unknown.header("Location")).isEqualTo(sale.path(paid.id()));
    sale.awaitStatus(unpaid.id(), "expired");
    assertThat(sale.confirm(paid.id()).expect("200 confirmed").time("confirmed_at"))
        .isAfter(paid.time("expires_at"));
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(2, 1, 0, 1));
  }

  @ConcurrentTest
  void queuedPurchasesCanBeCancelledConfirmedAndRefunded() {
    ShopSale cancelled = shop.sale(3);
    ShopSale sale = shop.sale(3);
    shop.stop(Worker.class);
    String dropped = cancelled.queue("ann");
    String paid = sale.queue("ann");
    String refunded = sale.queue("bob");
    sale.extend(paid, 60).expect("409 not_held");

    Stream.of(
            Call.of("POST", cancelled.path(dropped) + "/cancel"),
            Call.of("POST", sale.path(paid) + "/confirm"),
            Call.post(sale.path(refunded) + "/refund", "{restock: true}"))
        .map(shop.gateway()::sendAsync)
        .toList()
        .forEach(answer -> answer.join().expect("503 outcome_unknown"));
    shop.startWorker();

    cancelled.awaitStatus(dropped, "cancelled");
    assertThat(cancelled.books()).isEqualTo(new ShopSale.Books(3, 3, 0, 0));
    sale.awaitStatus(paid, "confirmed");
    sale.awaitStatus(refunded, "refunded");
    sale.confirm(refunded).expect("409 refunded");
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(3, 2, 0, 1));
    cancelled.assertAgreement();
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aWaitEndsWithQueuedWhenItsTimeIsUpAndWithTheVerdictWhenThatComes() {
    ShopSale sale = shop.sale(2, "hold_seconds: 60");
    shop.stop(Worker.class);
    Answer queued = sale.send(sale.purchase("ann").waiting(1)).expect("202 queued");
    sale.send(Call.get(sale.path(queued.id())).waiting(1)).expect("200 queued");
    sale.send(sale.purchase("bob").waiting(31)).expect("400 invalid_request").naming("30");
    sale.send(sale.purchase("ann", "other", 1)).expect("409 limit_reached");
    CompletableFuture<Answer> read =
        shop.gateway()
            .sendAsync(Call.get(sale.path(queued.id())).with("Prefer", "respond-async, wait=30"));
    CompletableFuture<Answer> replay = shop.gateway().sendAsync(sale.purchase("ann").waiting(30));
    assertThat(sale.show().field("queued")).isEqualTo("1");
    Instant restart = Instant.now().truncatedTo(ChronoUnit.MILLIS);

    shop.startWorker();

    replay.join().expect("201 held");
    assertThat(read.join().expect("200 held").time("expires_at"))
        .as("the hold counts from the verdict")
        .isAfterOrEqualTo(restart.plusSeconds(60));
  }

  @ConcurrentTest
  void aQueuedBuyerKeepsTheTermsOfTheirClaimAndIsNotRobbedByACut() {
    ShopSale sale = shop.sale(5, "limit_per_buyer: 3, starts_at: '2020-01-01T00:00:00Z'");
    shop.stop(Worker.class);
    String id = sale.send(sale.purchase("ann", "k", 3)).expect("202 queued").id();

    sale.restock(-3).expect("409 insufficient_stock").naming("2");
    sale.restock(-2).expect("200");
    sale.allow("PUT", "", "bob\n").expect("200");
    sale.patch("limit_per_buyer: 1, paused: true, ends_at: '2021-01-01T00:00:00Z'").expect("200");
    shop.admin().post(sale.path() + "/archive", "{}").expect("409 not_archivable");
    shop.startWorker();

    sale.awaitStatus(id, "held");
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(3, 0, 3, 0));
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aPurchaseThatDoesNotFitIsPassedOverForALaterOneThatDoes() {
    ShopSale sale = shop.sale(3, "limit_per_buyer: 2");
    shop.stop(Worker.class);
    shop.redis().hset(sale.gateKey("meta"), "available:0", "5");
    String first = sale.send(sale.purchase("ann", "k", 2)).expect("202 queued").id();
    String second = sale.send(sale.purchase("bob", "k", 2)).expect("202 queued").id();
    String third = sale.queue("cy");

    shop.startWorker();

    sale.awaitStatus(first, "held");
    sale.awaitStatus(third, "held");
    assertThat(sale.awaitStatus(second, "rejected").field("reason"))
        .isEqualTo("insufficient_stock");
    assertThat(sale.buy("bob", "k", 2).expect("409 insufficient_stock").field("reservation/id"))
        .isEqualTo(second);
    sale.confirm(second).expect("409 insufficient_stock");
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aGateThatPromisesTooMuchSellsNoMoreThanTheLedgerHas() {
    ShopSale sale = shop.sale(5);
    shop.stop(Worker.class);
    shop.redis().hset(sale.gateKey("meta"), "available:0", "50");
    List<Answer> answers = Crowd.send(shop.gateways(), 20, 200, i -> sale.purchase("b" + i));
    assertThat(Crowd.outcomes(answers)).isEqualTo(Map.of("202 queued", 50L, "409 sold_out", 150L));

    shop.startWorker();

    sale.awaitVerdicts();
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(5, 0, 5, 0));
    assertThat(sale.ledger().values())
        .filteredOn(each -> each.get("status").asText().equals("rejected"))
        .hasSize(45)
        .allMatch(each -> each.get("reason").asText().equals("sold_out"));
    assertThat(shop.redis().hget(sale.gateKey("meta"), "available:0")).isEqualTo("0");
    sale.assertAgreement();
  }
}
