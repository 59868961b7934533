package dev.sluice.cli.rehearse.check;

import dev.sluice.cli.rehearse.check.Books.Booking;
import dev.sluice.cli.rehearse.check.Books.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All that is known about one run.
 *
 * @param history every purchase, in the order of their numbers
 * @param stockChanges the restocks and cuts of the first item that an operator was told were made
 * @param timed whether the run was free of faults, so that the bounds on time apply
 */
public record Evidence(
    Offer offer,
    List<Purchase> history,
    List<Integer> stockChanges,
    Books books,
    Set<Loss> losses,
    boolean timed) {

  /** Is told of each journal entry, and before that of each change in it. */
  interface Reader {
    void change(Step step, @Nullable Booking before, Booking after);

    default void end(Step step) {}
  }

  void replay(Reader reader) {
    Map<String, Booking> latest = new HashMap<>();
    for (Step step : books.journal()) {
      for (Booking change : step.changes()) {
        reader.change(step, latest.put(change.id(), change), change);
      }
      reader.end(step);
    }
  }

  /** 1 if a change takes units, -1 if it gives them back, and otherwise 0. */
  static int taken(@Nullable Booking before, Booking after) {
    return (after.stage().takesUnits() ? 1 : 0)
        - (before != null && before.stage().takesUnits() ? 1 : 0);
  }

  /** The stock that the operator has been led to expect. */
  long stock(int item) {
    return offer.stock() + (item == 0 ? stockChanges.stream().mapToLong(delta -> delta).sum() : 0);
  }

  /** For each item, the units in the ledger's reservations that are at one of these stages. */
  long[] units(Predicate<Stage> stages) {
    long[] units = new long[offer.items()];
    books.rows().stream()
        .filter(row -> stages.test(row.stage()))
        .forEach(row -> row.basket().addTo(units, 1));
    return units;
  }

  Map<Integer, Booking> rowsByPurchase() {
    Map<Integer, Booking> rows = new HashMap<>();
    books.rows().forEach(row -> rows.put(row.purchase(), row));
    return rows;
  }

  boolean lost(Loss loss) {
    return losses.contains(loss);
  }
}
