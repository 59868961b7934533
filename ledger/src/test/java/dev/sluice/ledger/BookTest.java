package dev.sluice.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Line;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Status;
import dev.sluice.common.model.Stock;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BookTest {
  private static final long NOW = 1_000_000;

  static Book book(boolean retired, int... stock) {
    LaneRow lane = new LaneRow(64, 0, stock.length, new Head(7, 70), 0, true, retired);
    Book book =
        new Book(
            lane, new Book.Occasion(NOW, Entry.Cause.COMMANDS, "test", new Random(1)::nextLong));
    for (int item = 0; item < stock.length; item++) {
      book.load(item, new Stock(stock[item], 0, 0));
    }
    return book;
  }

  static Claim claim(int buyer, int key, int quantity, int holdSeconds) {
    return new Claim(
        new ReservationId(buyer, key),
        "b" + buyer,
        List.of(new Line(0, quantity, 0)),
        null,
        5,
        holdSeconds,
        1);
  }

  @ParameterizedTest(name = "hold {0}: {1} ends {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # hold | commands                     | status    | version | stock | held | confirmed
          60     | RESERVE                      | HELD      | 1 | 10 | 2 | 0
          60     | RESERVE RESERVE              | HELD      | 1 | 10 | 2 | 0
          0      | RESERVE                      | CONFIRMED | 1 | 10 | 0 | 2
          0      | RESERVE CANCEL               | CONFIRMED | 1 | 10 | 0 | 2
          0      | RESERVE expire               | CONFIRMED | 1 | 10 | 0 | 2
          60     | RESERVE CONFIRM CONFIRM      | CONFIRMED | 2 | 10 | 0 | 2
          60     | CONFIRM                      | CONFIRMED | 2 | 10 | 0 | 2
          60     | CONFIRM RESERVE              | CONFIRMED | 2 | 10 | 0 | 2
          60     | CANCEL RESERVE               | CANCELLED | 2 | 10 | 0 | 0
          60     | RESERVE CANCEL CANCEL        | CANCELLED | 2 | 10 | 0 | 0
          60     | RESERVE CANCEL CONFIRM       | CANCELLED | 2 | 10 | 0 | 0
          60     | RESERVE CANCEL WRITE_OFF     | CANCELLED | 2 | 10 | 0 | 0
          60     | RESERVE CONFIRM CANCEL       | CONFIRMED | 2 | 10 | 0 | 2
          60     | RESERVE CONFIRM expire       | CONFIRMED | 2 | 10 | 0 | 2
          60     | RESERVE expire CONFIRM       | EXPIRED   | 2 | 10 | 0 | 0
          60     | RESERVE expire expire EXTEND | EXPIRED   | 2 | 10 | 0 | 0
          60     | RESERVE EXTEND EXTEND expire | HELD      | 2 | 10 | 2 | 0
          60     | RESERVE REFUND CONFIRM       | REFUNDED  | 2 | 10 | 0 | 0
          60     | CONFIRM REFUND REFUND        | REFUNDED  | 3 | 10 | 0 | 0
          60     | CONFIRM REFUND WRITE_OFF     | REFUNDED  | 3 | 10 | 0 | 0
          60     | CONFIRM WRITE_OFF WRITE_OFF  | REFUNDED  | 3 | 8  | 0 | 0
          """)
  void aReservationOnlyMovesForward(
      int hold, String commands, Status status, int version, int stock, int held, int confirmed) {
    Book book = book(false, 10);
    Claim claim = claim(1, 1, 2, hold);
    for (String word : commands.split(" ")) {
      if (word.equals("expire")) {
        book.expire(claim.id(), NOW + 60_000);
      } else {
        book.decide(new Command(Command.Kind.valueOf(word), claim, "shop", NOW + 90_000, null));
      }
    }
    assertThat(book.written(false))
        .singleElement()
        .returns(status, Reservation::status)
        .returns(version, Reservation::version);
    assertThat(book.stock(0)).isEqualTo(new Stock(stock, held, confirmed));
    assertThat(book.close().get(0).changes()).hasSize(version);
  }

  @Test
  void aHoldIsNotDueAMillisecondBeforeItsDeadline() {
    Book book = book(false, 1);
    Reservation held = book.decide(Command.of(Command.Kind.RESERVE, claim(1, 1, 1, 60), "shop"));
    book.expire(held.id(), held.expiresAt() - 1);
    assertThat(book.stock(0).held()).isOne();
  }

  @Test
  void anArchivedLaneRejectsALateClaim() {
    Reservation late =
        book(true, 10).decide(Command.of(Command.Kind.CONFIRM, claim(1, 1, 1, 60), "shop"));
    assertThat(late)
        .returns(Status.REJECTED, Reservation::status)
        .returns(Code.ENDED, Reservation::reason);
  }

  @Test
  void aLargeBatchBecomesAChainOfBoundedEntries() {
    Book book = book(false, 600);
    IntStream.range(0, 625)
        .forEach(
            buyer -> book.decide(Command.of(Command.Kind.RESERVE, claim(buyer, 1, 1, 60), "shop")));
    List<Entry> entries = book.close();
    assertThat(entries).extracting(entry -> entry.changes().size()).containsExactly(250, 250, 125);
    assertThat(entries)
        .extracting(Entry::previous)
        .containsExactly(new Head(7, 70), entries.get(0).head(), entries.get(1).head());
    assertThat(entries)
        .extracting(entry -> entry.stock().get(0).after().available())
        .containsExactly(350, 100, 0);
  }

  @Test
  void aTransferShowsInTheParityUntilBothHalvesAreSeen() {
    Book from = book(false, 10);
    Book to = book(false, 0);
    from.give(to, 0, 4);
    assertThat(List.of(from.stock(0).stock(), to.stock(0).stock())).containsExactly(6, 4);
    assertThat(from.close().get(0).parity()).isNotZero().isEqualTo(to.close().get(0).parity());
  }

  @Test
  void aSealTellsWhichCounterWasEdited() {
    StockRow sound = StockRow.of(64, 0, new Stock(10, 3, 2));
    Stock counted = new Stock(0, 3, 2);
    assertThat(sound.sealed()).isTrue();
    for (Stock edited :
        List.of(
            new Stock(50, 3, 2), new Stock(10, 0, 2), new Stock(10, 3, 7), new Stock(99, 0, 0))) {
      StockRow row = new StockRow(64, 0, edited, sound.seal());
      assertThat(row.sealed()).isFalse();
      assertThat(row.truth(counted)).isEqualTo(sound.counters());
    }
    assertThat(new StockRow(64, 0, sound.counters(), 0).truth(counted)).isEqualTo(sound.counters());
  }
}
