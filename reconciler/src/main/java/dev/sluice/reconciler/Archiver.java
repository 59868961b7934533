package dev.sluice.reconciler;

import dev.sluice.common.model.Code;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Sale;
import dev.sluice.ledger.Amendment;
import dev.sluice.reserver.Totals;
import dev.sluice.reserver.Unavailable;
import java.time.Duration;
import org.slf4j.LoggerFactory;

/** Archives sales, which frees their memory in Redis. */
public final class Archiver {
  private final Stores stores;

  public Archiver(Stores stores) {
    this.stores = stores;
  }

  /** Archives a sale that has ended and has nothing queued or held. A repeat changes nothing. */
  public void archive(String id, String actor) {
    var unused =
        Amendment.make(
            stores.database(),
            id,
            Entry.Cause.RULES,
            actor,
            amendment -> {
              if (!amendment.stored().archived()) {
                amendment.archive();
                requireNoClaims(amendment.stored().sale());
              }
            });
    new CatalogKeeper(stores).sync();
  }

  void archiveEndedFor(Duration time) {
    for (String id : stores.sales().endedFor(time)) {
      try {
        archive(id, Reconciler.ACTOR);
      } catch (Problem | Unavailable notYet) {
        LoggerFactory.getLogger(Archiver.class)
            .debug("Sale {} is not archived yet: {}", id, notYet.getMessage());
      }
    }
  }

  private void requireNoClaims(Sale sale) {
    long queued = stores.totals(sale).stream().mapToLong(Totals::claims).sum();
    if (queued > 0) {
      throw new Problem(Code.NOT_ARCHIVABLE, "Purchases are still queued: " + queued + ".");
    }
  }
}
