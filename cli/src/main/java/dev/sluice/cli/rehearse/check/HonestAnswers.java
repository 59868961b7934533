package dev.sluice.cli.rehearse.check;

import dev.sluice.cli.rehearse.check.Books.Booking;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** G7: whatever a client was told is true. */
final class HonestAnswers {
  private static final Set<String> NO_STOCK = Set.of("sold_out", "insufficient_stock");

  private final Evidence evidence;
  private final Violations found;
  private final Map<Integer, Set<Stage>> stages = new HashMap<>();
  private final Map<String, long[]> askedByBuyer = new HashMap<>();
  private final long[] asked;

  private HonestAnswers(Evidence evidence, Violations found) {
    this.evidence = evidence;
    this.found = found;
    asked = new long[evidence.offer().items()];
  }

  static void check(Evidence evidence, Violations found) {
    if (!evidence.lost(Loss.LEDGER_COMMITS)) {
      new HonestAnswers(evidence, found).check();
    }
  }

  private void check() {
    evidence.replay(
        (step, before, after) ->
            stages
                .computeIfAbsent(after.purchase(), key -> EnumSet.noneOf(Stage.class))
                .add(after.stage()));
    // All that any gate can have counted against the stock or a buyer, at the most.
    evidence.stockChanges().forEach(delta -> asked[0] -= Math.min(delta, 0));
    for (Purchase purchase : evidence.history()) {
      if (purchase.wasTold(answer -> !answer.nothingHappened())) {
        purchase.basket().addTo(asked, 1);
        purchase
            .basket()
            .addTo(
                askedByBuyer.computeIfAbsent(purchase.buyer(), key -> new long[asked.length]), 1);
      }
    }
    Map<Integer, Booking> rows = evidence.rowsByPurchase();
    for (Purchase purchase : evidence.history()) {
      Booking row = rows.get(purchase.number());
      if (row != null
          && !purchase.wasTold(answer -> answer.call().buys() && !answer.nothingHappened())) {
        found.add(purchase + " was told that nothing happened, but has " + row);
      }
      if (row != null && row.stage() == Stage.REJECTED && !evidence.lost(Loss.REDIS_CLAIMS)) {
        found.add(purchase + " got through the gate and was then rejected");
      }
      for (Heard answer : purchase.answers()) {
        falsehood(purchase, answer).ifPresent(why -> found.add(purchase + ": " + why));
      }
    }
  }

  private Optional<String> falsehood(Purchase purchase, Heard answer) {
    Stage stage = answer.stage();
    if (answer.inconclusive()) {
      return Optional.empty();
    } else if (stage == null) {
      return falseRefusal(purchase, answer);
    } else if (stage != Stage.QUEUED
        && !stages.getOrDefault(purchase.number(), Set.of()).contains(stage)) {
      return Optional.of("the ledger never had it as " + stage);
    }
    boolean fits =
        switch (answer.call()) {
          case BUY, BUY_AGAIN -> answer.success() == (stage == Stage.QUEUED || stage.takesUnits());
          case CONFIRM -> answer.success() == (stage == Stage.CONFIRMED);
          case CANCEL -> answer.success() == (stage == Stage.CANCELLED);
          case REFUND -> answer.success() == (stage == Stage.REFUNDED);
          case EXTEND -> !answer.success() || stage == Stage.HELD;
        };
    return fits
        ? Optional.empty()
        : Optional.of(answer + " came with a reservation that was " + stage);
  }

  private Optional<String> falseRefusal(Purchase purchase, Heard answer) {
    String code = answer.code();
    boolean expected =
        answer.call().buys()
            ? NO_STOCK.contains(code) || code.equals("limit_reached")
            : code.equals("unknown_reservation");
    if (!expected) {
      return Optional.of("nothing called for " + answer.outcome());
    } else if (evidence.lost(Loss.REDIS_CLAIMS)) {
      return Optional.empty();
    } else if (answer.call() != Call.BUY) {
      return Optional.of("a winner was told " + code);
    }
    boolean stock = NO_STOCK.contains(code);
    long[] demand =
        (stock ? asked : askedByBuyer.getOrDefault(purchase.buyer(), new long[asked.length]))
            .clone();
    purchase.basket().addTo(demand, 1);
    boolean grounds =
        stock
            ? Arrays.stream(demand).anyMatch(units -> units > evidence.offer().stock())
            : LimitsHold.exceeds(evidence.offer(), demand);
    return grounds ? Optional.empty() : Optional.of("too little was ever taken for " + code);
  }
}
