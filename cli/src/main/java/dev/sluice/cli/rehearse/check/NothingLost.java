package dev.sluice.cli.rehearse.check;

import dev.sluice.cli.rehearse.check.Books.Booking;
import dev.sluice.cli.rehearse.check.Books.Notice;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** G3: every accepted purchase has a verdict in the ledger, and the shop hears of each change. */
final class NothingLost {
  private NothingLost() {}

  static void check(Evidence evidence, Violations found) {
    boolean bothLost = evidence.lost(Loss.REDIS_CLAIMS) && evidence.lost(Loss.KAFKA_RECORDS);
    Map<Integer, Booking> rows = evidence.rowsByPurchase();
    for (Purchase purchase : evidence.history()) {
      Booking row = rows.get(purchase.number());
      // Once a client has heard a verdict the ledger has it, whatever the other two lose.
      boolean owed = bothLost ? purchase.wasTold(NothingLost::verdict) : purchase.accepted();
      if (owed && (row == null || row.stage() == Stage.QUEUED)) {
        found.add(purchase + " has no verdict in the ledger");
      }
    }
    if (!evidence.lost(Loss.LEDGER_COMMITS)) {
      checkEvents(evidence, found);
    }
  }

  private static boolean verdict(Heard answer) {
    return answer.stage() != null && answer.stage() != Stage.QUEUED;
  }

  private static void checkEvents(Evidence evidence, Violations found) {
    Set<Notice> published = new HashSet<>(evidence.books().events());
    evidence.replay(
        (step, before, after) -> {
          boolean news = before == null || before.stage() != after.stage();
          if (news && !published.contains(new Notice(after.id(), after.version(), after.stage()))) {
            found.add("no event tells of " + after + " in " + step);
          }
        });
  }
}
