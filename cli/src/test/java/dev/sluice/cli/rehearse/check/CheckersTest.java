package dev.sluice.cli.rehearse.check;

import static dev.sluice.cli.rehearse.check.Guarantee.G1;
import static dev.sluice.cli.rehearse.check.Guarantee.G2;
import static dev.sluice.cli.rehearse.check.Guarantee.G3;
import static dev.sluice.cli.rehearse.check.Guarantee.G4;
import static dev.sluice.cli.rehearse.check.Guarantee.G5;
import static dev.sluice.cli.rehearse.check.Guarantee.G6;
import static dev.sluice.cli.rehearse.check.Guarantee.G7;
import static dev.sluice.cli.rehearse.check.Stage.CANCELLED;
import static dev.sluice.cli.rehearse.check.Stage.CONFIRMED;
import static dev.sluice.cli.rehearse.check.Stage.EXPIRED;
import static dev.sluice.cli.rehearse.check.Stage.HELD;
import static dev.sluice.cli.rehearse.check.Stage.QUEUED;
import static dev.sluice.cli.rehearse.check.Stage.REFUNDED;
import static dev.sluice.cli.rehearse.check.Stage.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.rehearse.check.Books.Booking;
import dev.sluice.cli.rehearse.check.Books.Counts;
import dev.sluice.cli.rehearse.check.Books.GateFigures;
import dev.sluice.cli.rehearse.check.Books.Notice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Plants one violation at a time in the story of a sale of 3 units, at most 2 for a buyer. */
class CheckersTest {
  private final Story story = new Story();

  private void assertCaught(Guarantee guarantee, String words) {
    assertThat(guarantee.check(story.evidence()).examples()).anyMatch(text -> text.contains(words));
  }

  private void assertClean() {
    Guarantee.checkAll(story.evidence())
        .forEach((guarantee, found) -> assertThat(found.examples()).as("%s", guarantee).isEmpty());
  }

  @Test
  void aSoundSalePassesEveryChecker() {
    Purchase paid = story.wins(1, 2, HELD, CONFIRMED);
    story.tell(paid, Call.CONFIRM, 200, CONFIRMED);
    story.tell(paid, Call.BUY_AGAIN, 201, CONFIRMED);
    story.tell(story.wins(2, 1, HELD, CANCELLED), Call.CANCEL, 200, CANCELLED);
    story.tell(story.wins(3, 1, HELD, EXPIRED), Call.CONFIRM, 409, EXPIRED);
    Purchase refunded = story.wins(4, 1, HELD, CONFIRMED, REFUNDED);
    story.tell(refunded, Call.CONFIRM, 200, CONFIRMED);
    story.tell(refunded, Call.REFUND, 200, REFUNDED);
    story.refuse(story.asks(5, 2), Call.BUY, 409, "insufficient_stock");
    story.refuse(story.asks(1, 1), Call.BUY, 409, "limit_reached");
    assertClean();
  }

  @Test
  void theCheckersUseNothingOfSluiceButEachOther() throws IOException {
    Path sources = Path.of("src/main/java", Guarantee.class.getPackageName().split("\\."));
    try (Stream<Path> files = Files.list(sources)) {
      for (Path file : files.toList()) {
        assertThat(Files.readString(file))
            .doesNotContainPattern("dev\\.sluice\\.(?!cli\\.rehearse\\.check)");
      }
    }
  }

  @Test
  void g1CatchesMoreUnitsThanStockAtTheEnd() {
    story.wins(1, 2, HELD, CONFIRMED);
    story.wins(2, 2, HELD, CONFIRMED);
    assertCaught(G1, "4 units of item-1 are taken, of 3");
  }

  @Test
  void g1CatchesAnOversellThatWasUndone() {
    story.wins(1, 2, HELD, CONFIRMED);
    story.wins(2, 2, HELD, CANCELLED);
    assertCaught(G1, "4 units of item-1 were taken, of 3");
  }

  @Test
  void g1CatchesStockThatNobodyAdded() {
    story.stockChanges.add(-1);
    assertCaught(G1, "a stock of 3 item-1, not 2");
  }

  @Test
  void g2CatchesABuyerOverTheLimitEvenForAMoment() {
    story.wins(1, 2, HELD, CONFIRMED);
    story.wins(1, 1, HELD, CANCELLED);
    assertCaught(G2, "buyer-1 had [3] units");
  }

  @Test
  void g2CatchesABuyerOverTheLimitInTheRowsAlone() {
    story.wins(1, 2, HELD, CONFIRMED);
    story.wins(1, 1, HELD, CONFIRMED);
    story.journal.clear();
    assertCaught(G2, "buyer-1 has [3] units");
  }

  @Test
  void g3CatchesALostPurchaseUnlessBothRedisAndKafkaLostIt() {
    story.tell(story.asks(1, 1), Call.BUY, 202, QUEUED);
    assertCaught(G3, "has no verdict");
    story.losses.add(Loss.REDIS_CLAIMS);
    assertCaught(G3, "has no verdict");
    story.losses.add(Loss.KAFKA_RECORDS);
    assertClean();
    story.tell(story.asks(2, 1), Call.BUY, 201, HELD);
    assertCaught(G3, "purchase 1");
  }

  @Test
  void g3CatchesAMissingEvent() {
    story.wins(1, 1, HELD, CONFIRMED);
    story.events.remove(0);
    assertCaught(G3, "no event tells of");
  }

  @Test
  void g4CatchesTwoReservationsForOneKey() {
    Purchase purchase = story.wins(1, 1, HELD, CONFIRMED);
    story.rows.put(
        "twin", new Booking("twin", 0, purchase.buyer(), purchase.basket(), CONFIRMED, 2, 0));
    assertCaught(G4, "has a second reservation");
  }

  @Test
  void g4CatchesAFinalStatusThatChanges() {
    story.wins(1, 1, HELD, CANCELLED, EXPIRED);
    assertCaught(G4, "of one that was cancelled");
  }

  @Test
  void g4CatchesUnitsThatGoBackTwice() {
    story.wins(1, 1, HELD, CANCELLED);
    story.move(List.of(), -1, 0);
    assertCaught(G4, "moves other units");
  }

  @Test
  void g4CatchesEventsThatAreInventedOrOutOfOrderButAllowsRepeats() {
    story.wins(1, 1, HELD, CONFIRMED);
    story.events.addAll(List.copyOf(story.events));
    assertClean();
    Collections.reverse(story.events);
    assertCaught(G4, "came after a newer one");
    story.events.add(new Notice("id-0", 3, REFUNDED));
    assertCaught(G4, "has nothing like the event");
  }

  @Test
  void g5CatchesAUnitThatTheGateWithholds() {
    story.gate = new GateFigures(0, true, 1, List.of(2L));
    assertCaught(G5, "the gates offer 2 units of item-1, not 3");
    assertCaught(G5, "1 claims are still pending");
  }

  @Test
  void g5CatchesAClosedGateAndAWrongCounter() {
    story.gate = new GateFigures(0, false, 0, List.of(3L));
    story.counts = new Counts(3, 2, 1, 0);
    assertCaught(G5, "is closed");
    assertCaught(G5, "the ledger counts");
  }

  @Test
  void g5CatchesAHoldThatExpiresLateOrNever() {
    story.now = Story.DEADLINE + 2001;
    story.wins(1, 1, HELD, EXPIRED);
    story.wins(2, 1, HELD);
    assertCaught(G5, "2001 ms after its deadline");
    assertCaught(G5, "has not expired");
  }

  @Test
  void g5CatchesARefusedLatecomerAndAClientLeftWaiting() {
    story.asks(1, 1).opened();
    Purchase latecomer = new Purchase(1, 2, new Basket(List.of(1)), true);
    story.history.add(latecomer);
    story.refuse(latecomer, Call.BUY, 409, "sold_out");
    assertCaught(G5, "never got a conclusive answer");
    assertCaught(G5, "could not buy a free unit");
  }

  @ParameterizedTest
  @EnumSource(names = {"EXPIRED", "CANCELLED", "REFUNDED"})
  void g6CatchesAPaidReservationThatEnded(Stage end) {
    story.tell(story.wins(1, 1, HELD, end), Call.CONFIRM, 200, CONFIRMED);
    assertCaught(G6, "was paid for");
  }

  @Test
  void g6CatchesAnExpiryThatBeatATimelyConfirm() {
    story.wins(1, 1, HELD, EXPIRED);
    story.confirmsLogged.put("id-0", Story.DEADLINE + 1);
    assertClean();
    story.confirmsLogged.put("id-0", Story.DEADLINE - 500);
    assertCaught(G6, "500 ms before the deadline");
  }

  @Test
  void g6CatchesAnExpiryBeforeTheDeadline() {
    story.now = Story.DEADLINE - 1;
    story.wins(1, 1, HELD, EXPIRED);
    assertCaught(G6, "1 ms early");
  }

  @Test
  void g7CatchesARejectionAfterQueuedUnlessRedisLostClaims() {
    story.wins(1, 1, REJECTED);
    assertCaught(G7, "then rejected");
    story.losses.add(Loss.REDIS_CLAIMS);
    assertClean();
  }

  @Test
  void g7CatchesAWinnerWhoIsToldSoldOut() {
    story.refuse(story.wins(1, 1, HELD, CONFIRMED), Call.BUY_AGAIN, 409, "sold_out");
    assertCaught(G7, "a winner was told sold_out");
  }

  @Test
  void g7CatchesATimeoutThatIsCalledUnavailable() {
    Purchase purchase = story.asks(1, 1);
    story.decide(purchase, HELD, EXPIRED);
    story.refuse(purchase, Call.BUY, 503, "unavailable");
    assertCaught(G7, "was told that nothing happened");
    story.refuse(purchase, Call.BUY, 503, "outcome_unknown");
    assertClean();
  }

  @ParameterizedTest
  @CsvSource({"409,sold_out", "409,limit_reached", "404,unknown_sale", "500,internal_error"})
  void g7CatchesARefusalWithoutGrounds(int status, String code) {
    story.refuse(story.asks(1, 1), Call.BUY, status, code);
    assertCaught(G7, "for " + (status == 409 ? "" : status + " ") + code);
  }

  @Test
  void g7CatchesAStatusThatNeverWasAndASuccessForADeadReservation() {
    Purchase purchase = story.wins(1, 1, HELD, EXPIRED);
    story.tell(purchase, Call.CANCEL, 200, CANCELLED);
    story.tell(purchase, Call.BUY_AGAIN, 201, EXPIRED);
    assertCaught(G7, "never had it as cancelled");
    assertCaught(G7, "a reservation that was expired");
  }
}
