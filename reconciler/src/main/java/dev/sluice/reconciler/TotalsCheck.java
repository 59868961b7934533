package dev.sluice.reconciler;

import dev.sluice.common.model.Code;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Stock;
import dev.sluice.common.runtime.Async;
import dev.sluice.ledger.Snapshot;
import dev.sluice.reserver.GateUpkeep;
import dev.sluice.reserver.Totals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares a gate's counters and rules with the ledger's at the gate's own version. */
final class TotalsCheck {
  private static final int TRIES = 3;

  private final Stores stores;
  private final Sale sale;
  private final long lane;

  /**
   * The ledger at one version.
   *
   * @param rules null if they have changed since
   */
  private record Expected(Map<Integer, Integer> available, @Nullable Rules rules) {}

  TotalsCheck(Stores stores, Sale sale, long lane) {
    this.stores = stores;
    this.sale = sale;
    this.lane = lane;
  }

  /** Counters are put right in place, unless the version keeps moving. */
  List<Finding> run(boolean repair) {
    GateUpkeep gate = stores.redis().gate(lane).upkeep();
    Totals found = Async.join(gate.recount());
    for (int attempt = 0; ; attempt++) {
      Head head = found.head();
      if (head == null) {
        throw new Problem(Code.UNAVAILABLE, "The gate changed while it was being audited.");
      }
      Expected expected = expected(head.version());
      List<Finding> findings = compare(expected, found);
      if (repair && !findings.isEmpty() && attempt < TRIES) {
        found = Async.join(gate.repair(head, expected.available()));
        if (!found.repaired()) {
          continue;
        }
        // What the script itself saw: a rival audit may have got there first.
        findings = compare(expected, found);
        findings.replaceAll(Finding::asRepaired);
      }
      Rules rules = expected.rules();
      if (rules != null && !rules.equals(found.terms().rules())) {
        findings.add(Finding.ofLane(sale, lane, "rules", "the ledger's rules", "other rules"));
      }
      return findings;
    }
  }

  /** Undoes the entries that the gate has not had yet. */
  private Expected expected(long version) {
    return Snapshot.read(
        stores.database(),
        lane,
        snapshot -> {
          Map<Integer, Integer> available = new HashMap<>();
          List<Rules> amended = new ArrayList<>();
          snapshot.entriesAfter(
              version,
              entry -> {
                entry
                    .stock()
                    .forEach(
                        change ->
                            available.putIfAbsent(change.item(), change.before().available()));
                Optional.ofNullable(entry.rules()).ifPresent(amended::add);
              });
          List<Stock> stock = snapshot.stock();
          for (int item = 0; item < stock.size(); item++) {
            available.putIfAbsent(item, stock.get(item).available());
          }
          return new Expected(available, amended.isEmpty() ? snapshot.stored().rules() : null);
        });
  }

  private List<Finding> compare(Expected expected, Totals found) {
    List<Finding> findings = new ArrayList<>();
    expected
        .available()
        .forEach(
            (item, units) -> {
              findings.add(
                  Finding.ofItem(
                      sale, lane, item, "available", units, found.available().get(item)));
              if (!found.recounted().isEmpty()) {
                findings.add(
                    Finding.ofItem(
                        sale,
                        lane,
                        item,
                        "pending",
                        found.recounted().get(item),
                        found.pending().get(item)));
              }
            });
    findings.removeIf(finding -> finding.expected().equals(finding.found()));
    return findings;
  }
}
