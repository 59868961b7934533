package dev.sluice.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Line;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Status;
import dev.sluice.common.model.Stock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BookPropertyTest {
  private static final int[] STOCK = {12, 5, 0};

  /** A key always stands for the same purchase, as it does behind a gate. */
  private static Claim claim(long seed, int buyer, int key) {
    Random random = new Random(seed * 1_000 + buyer * 10L + key);
    List<Integer> items = new ArrayList<>(List.of(0, 1, random.nextInt(8) == 0 ? 2 : 0));
    Collections.shuffle(items, random);
    List<Line> lines =
        items.stream()
            .distinct()
            .limit(1 + random.nextInt(2))
            .map(item -> new Line(item, 1 + random.nextInt(3), item == 1 ? 2 : 0))
            .toList();
    return new Claim(
        new ReservationId(buyer, key),
        "b" + buyer,
        lines,
        random.nextBoolean() ? "réf" : null,
        4,
        random.nextInt(3) * 30,
        5);
  }

  private static List<Command> commands(long seed) {
    Random random = new Random(seed);
    List<Command> commands = new ArrayList<>();
    for (int left = random.nextInt(120); left >= 0; left--) {
      Command.Kind kind =
          random.nextBoolean() ? Command.Kind.RESERVE : Command.Kind.values()[random.nextInt(6)];
      Claim claim = claim(seed, random.nextInt(8), random.nextInt(4));
      commands.add(
          new Command(
              kind, claim, "key" + random.nextInt(2), 1_000_000 + random.nextInt(100_000), "pay"));
    }
    return commands;
  }

  @Property(tries = 400, seed = "11")
  void countersAreTheSumOfTheReservationsAndNeverPassAStockOrALimit(@ForAll long seed) {
    Book book = BookTest.book(false, STOCK);
    for (Command command : commands(seed)) {
      book.decide(command);
      List<Reservation> all = book.written(false);
      for (int item = 0; item < STOCK.length; item++) {
        Stock stock = book.stock(item);
        assertThat(stock.held()).isEqualTo(units(all, item, one -> one.status() == Status.HELD));
        assertThat(stock.confirmed())
            .isEqualTo(units(all, item, one -> one.status() == Status.CONFIRMED));
        assertThat(stock.held() + stock.confirmed()).isLessThanOrEqualTo(stock.stock());
        assertThat(stock.stock()).isLessThanOrEqualTo(STOCK[item]);
      }
      Predicate<Reservation> own =
          one -> one.status().live() && one.claim().buyer().equals(command.claim().buyer());
      assertThat(units(all, 1, own)).isLessThanOrEqualTo(2);
      assertThat(units(all, 0, own) + units(all, 1, own)).isLessThanOrEqualTo(4);
    }
  }

  @Property(tries = 400, seed = "12")
  void replayingAnyOfTheLogInAnyOrderChangesNothing(@ForAll long seed) {
    Book first = BookTest.book(false, STOCK);
    List<Command> log = commands(seed);
    log.forEach(first::decide);
    Book again = BookTest.book(false, STOCK);
    IntStream.range(0, STOCK.length).forEach(item -> again.load(item, first.stock(item)));
    first.written(false).forEach(again::load);
    Collections.shuffle(log, new Random(seed));
    log.forEach(again::decide);
    assertThat(again.close()).isEmpty();
  }

  @Property(tries = 200, seed = "13")
  void anEntryComesBackFromItsStoredForm(@ForAll long seed) {
    Book book = BookTest.book(false, STOCK);
    commands(seed).forEach(book::decide);
    if (seed % 2 == 0) {
      book.amend(new Rules(5, 9, true, true, seed, 4, List.of(0, 2, 0), 30, 60, false));
    }
    Entry entry = book.close().get(0);
    byte[] body = EntryFormat.encode(entry);
    assertThat(
            EntryFormat.decode(
                entry.lane(),
                entry.head(),
                entry.previousStamp(),
                entry.at(),
                entry.cause(),
                entry.actor(),
                body))
        .isEqualTo(entry);
  }

  private static int units(List<Reservation> all, int item, Predicate<Reservation> counted) {
    return all.stream()
        .filter(counted)
        .flatMap(one -> one.claim().lines().stream())
        .filter(line -> line.item() == item)
        .mapToInt(Line::quantity)
        .sum();
  }
}
