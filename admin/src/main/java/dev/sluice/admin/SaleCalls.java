package dev.sluice.admin;

import com.google.common.base.Stopwatch;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Fields;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Sale;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Reply;
import dev.sluice.ledger.Amendment;
import dev.sluice.ledger.SaleDraft;
import dev.sluice.ledger.SaleMaker;
import dev.sluice.ledger.StoredSale;
import dev.sluice.reconciler.Archiver;
import dev.sluice.reconciler.CatalogKeeper;
import dev.sluice.reconciler.Rebuild;
import dev.sluice.reconciler.Stores;
import dev.sluice.reserver.Catalog;
import java.time.Duration;

/** Creates, changes, deletes and archives sales. Each answers once gateways know of the change. */
final class SaleCalls {
  private static final Duration BUILD_PATIENCE = Duration.ofSeconds(15);

  private final Stores stores;
  private final SaleViews views;
  private final SaleMaker maker;
  private final CatalogKeeper catalog;

  SaleCalls(Stores stores, SaleViews views) {
    this.stores = stores;
    this.views = views;
    maker = new SaleMaker(stores.database());
    catalog = new CatalogKeeper(stores);
  }

  Reply put(Call call) {
    SaleDraft draft = SaleBodies.draft(call.saleId(), call.fields(SaleBodies.PUT));
    SaleMaker.Outcome outcome = maker.put(draft, call.actor(), this::shutGates);
    StoredSale stored = stores.sales().get(draft.id());
    catalog.sync();
    Stopwatch listed = Stopwatch.createStarted();
    Rebuild rebuild = new Rebuild(stores, BUILD_PATIENCE);
    if (!stored.archived()) {
      stored.sale().laneIds().forEach(rebuild::ensureOpen);
    }
    Async.sleep(
        (outcome == SaleMaker.Outcome.REPLACED ? Catalog.STALENESS : Catalog.FRESH)
            .minus(listed.elapsed()));
    return views.show(outcome == SaleMaker.Outcome.CREATED ? 201 : 200, draft.id());
  }

  Reply patch(Call call) {
    Fields body = call.fields(SaleBodies.PATCH);
    stores.deliver(
        Amendment.make(
            stores.database(),
            call.saleId(),
            Entry.Cause.RULES,
            call.actor(),
            sale -> sale.rules(SaleBodies.patched(body, sale.stored(), sale.posting().now()))));
    return views.show(200, call.saleId());
  }

  Reply delete(Call call) {
    maker.delete(call.saleId(), this::shutGates);
    catalog.sync();
    Async.sleep(Catalog.STALENESS);
    return Reply.file(204, "text/plain", new byte[0]);
  }

  Reply archive(Call call) {
    new Archiver(stores).archive(call.saleId(), call.actor());
    Async.sleep(Catalog.STALENESS);
    return views.show(200, call.saleId());
  }

  /**
   * The gates have the last word on whether a sale has started, since their clock admits buyers.
   */
  private void shutGates(Sale sale) {
    for (long lane : sale.laneIds()) {
      if (!Async.join(stores.redis().gate(lane).upkeep().dropUnstarted())) {
        throw Problem.alreadyStarted();
      }
    }
  }
}
