package dev.sluice.cli.rehearse.check;

import dev.sluice.cli.rehearse.check.Books.Booking;
import dev.sluice.cli.rehearse.check.Books.Move;
import dev.sluice.cli.rehearse.check.Books.Notice;
import dev.sluice.cli.rehearse.check.Books.Step;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** G4: one key is one reservation, which only moves forward, and whose units move once each way. */
final class OnceOnly implements Evidence.Reader {
  private final Violations found;
  private final long[] taken;
  private final boolean countersAltered;
  private final Set<Notice> happened = new HashSet<>();
  private final Map<String, Booking> latest = new HashMap<>();

  private OnceOnly(Evidence evidence, Violations found) {
    this.found = found;
    taken = new long[evidence.offer().items()];
    countersAltered = evidence.lost(Loss.LEDGER_COUNTERS);
  }

  static void check(Evidence evidence, Violations found) {
    OnceOnly journal = new OnceOnly(evidence, found);
    evidence.replay(journal);
    journal.checkRows(evidence);
    if (!evidence.lost(Loss.LEDGER_COMMITS)) {
      journal.checkEvents(evidence.books().events());
    }
  }

  @Override
  public void change(Step step, @Nullable Booking before, Booking after) {
    Stage from = before == null ? Stage.QUEUED : before.stage();
    int version = before == null ? 0 : before.version();
    if (!from.mayBecome(after.stage()) || after.version() != version + 1) {
      found.add(step + " makes " + after + " of one that was " + from + " at version " + version);
    }
    after.basket().addTo(taken, Evidence.taken(before, after));
    happened.add(new Notice(after.id(), after.version(), after.stage()));
    latest.put(after.id(), after);
  }

  @Override
  public void end(Step step) {
    if (!countersAltered) {
      for (Move move : step.moves()) {
        taken[move.item()] -= move.after().stock() - move.after().available();
        taken[move.item()] += move.before().stock() - move.before().available();
      }
      if (Arrays.stream(taken).anyMatch(units -> units != 0)) {
        found.add(step + " moves other units than its reservations, by " + Arrays.toString(taken));
      }
    }
    Arrays.fill(taken, 0);
  }

  private void checkRows(Evidence evidence) {
    BitSet seen = new BitSet();
    for (Booking row : evidence.books().rows()) {
      if (!row.equals(latest.remove(row.id()))) {
        found.add(row + " is not what the journal last says of it");
      }
      if (row.purchase() < 0 || row.purchase() >= evidence.history().size()) {
        found.add("nobody asked for " + row);
        continue;
      }
      Purchase purchase = evidence.history().get(row.purchase());
      if (seen.get(row.purchase())) {
        found.add(purchase + " has a second reservation, " + row.id());
      } else if (!purchase.buyer().equals(row.buyer()) || !purchase.basket().equals(row.basket())) {
        found.add(row + " has another buyer or other items than " + purchase);
      } else if (purchase.wasTold(answer -> answer.id() != null && !answer.id().equals(row.id()))) {
        found.add(purchase + " was given another id than " + row.id());
      }
      seen.set(row.purchase());
    }
    latest.values().forEach(change -> found.add("only the journal has " + change));
  }

  /** A repeat is allowed. An event that a consumer has not seen must be newer than all it has. */
  private void checkEvents(List<Notice> events) {
    Set<Notice> seen = new HashSet<>();
    Map<String, Integer> newest = new HashMap<>();
    for (Notice event : events) {
      if (!happened.contains(event)) {
        found.add("the ledger has nothing like the event " + event);
      } else if (seen.add(event)
          && newest.merge(event.id(), event.version(), Math::max) > event.version()) {
        found.add("the event " + event + " came after a newer one");
      }
    }
  }
}
