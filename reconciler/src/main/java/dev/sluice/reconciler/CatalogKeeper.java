package dev.sluice.reconciler;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Sale;
import dev.sluice.common.runtime.Async;
import dev.sluice.ledger.Sales;
import dev.sluice.reserver.Catalog;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes the catalog say what the ledger says, and removes the gates of sales that leave it. */
public final class CatalogKeeper {
  private static final int TRIES = 50;

  private final Stores stores;
  private final Catalog catalog;

  public CatalogKeeper(Stores stores) {
    this.stores = stores;
    catalog = new Catalog(stores.redis());
  }

  /** Returns whether the catalog was missing, or came from another Redis process. */
  @CanIgnoreReturnValue
  public boolean sync() {
    for (int attempt = 0; attempt < TRIES; attempt++) {
      // The catalog first: whoever changes it after this has read a ledger at least as new.
      Catalog.Index seen = Async.join(catalog.index(""));
      Set<Long> described = catalog.described();
      Map<String, Long> wanted = wanted();
      Set<Long> live = live(wanted);
      Set<Long> gone = Sets.difference(described, live);
      Set<Long> missing = Sets.difference(live, described);
      if (seen.sound() && seen.keys().equals(wanted) && gone.isEmpty() && missing.isEmpty()) {
        return false;
      }
      missing.forEach(this::describe);
      Async.join(catalog.describe(gone)).values().forEach(this::dropGates);
      if (catalog.replace(seen, wanted, gone)) {
        return !seen.sound();
      }
    }
    throw new Problem(Code.UNAVAILABLE, "The catalog is changing too fast. Try again.");
  }

  /** The live sales that a gateway could not find or read. It reads every description. */
  List<String> faults() {
    Map<String, Long> wanted = wanted();
    Catalog.Index index = Async.join(catalog.index(""));
    Set<Long> readable =
        Async.join(catalog.describe(Sets.intersection(live(wanted), catalog.described()))).keySet();
    return wanted.entrySet().stream()
        .filter(sale -> sale.getValue() != Catalog.ARCHIVED)
        .filter(
            sale ->
                !index.sound()
                    || !sale.getValue().equals(index.keys().get(sale.getKey()))
                    || !readable.contains(sale.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Writes these sales' descriptions afresh, and then syncs. */
  void mend(List<String> ids) {
    Maps.filterKeys(wanted(), ids::contains).values().forEach(this::describe);
    sync();
  }

  private Map<String, Long> wanted() {
    return stores.sales().listing().stream()
        .collect(
            Collectors.toMap(
                Sales.Listed::id, sale -> sale.archived() ? Catalog.ARCHIVED : sale.key()));
  }

  private static Set<Long> live(Map<String, Long> wanted) {
    return wanted.values().stream()
        .filter(key -> key != Catalog.ARCHIVED)
        .collect(Collectors.toSet());
  }

  private void describe(long key) {
    stores.sales().byKey(key).ifPresent(stored -> catalog.add(stored.sale()));
  }

  /**
   * A started sale is never deleted. If the ledger has lost one, its gates are kept as evidence.
   */
  private void dropGates(Sale sale) {
    boolean archived = stores.sales().byKey(sale.key()).isPresent();
    List<Boolean> dropped =
        Async.joinAll(
            sale.laneIds().stream()
                .map(lane -> stores.redis().gate(lane).upkeep())
                .map(gate -> archived ? gate.drop() : gate.dropUnstarted()));
    if (dropped.contains(false)) {
      new Alarm(stores)
          .record(
              new Finding(sale.id(), null, null, "sale_lost", "in the ledger", "missing", false));
    }
  }
}
