package dev.sluice.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.admin.sheet.BuyerList;
import dev.sluice.common.model.Hashes;
import dev.sluice.common.model.Ids;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Sale;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Reply;
import dev.sluice.ledger.AllowLists;
import dev.sluice.ledger.StoredSale;
import dev.sluice.reconciler.Stores;
import dev.sluice.reserver.Catalog;
import java.util.stream.LongStream;

/** Uploads allow lists. */
final class AllowListCalls {
  private final Stores stores;
  private final AllowLists lists;

  AllowListCalls(Stores stores) {
    this.stores = stores;
    lists = new AllowLists(stores.database());
  }

  /** One at a time: the largest list takes about 200 MB while it is sorted and stored. */
  synchronized Reply upload(Call call, boolean add) {
    call.takes("column", "dry_run");
    boolean dryRun = call.flag("dry_run");
    StoredSale stored = stores.sales().get(call.saleId());
    stored.requireLive();
    Sale sale = stored.sale();
    Ids ids = new Ids();
    LongStream.Builder read = LongStream.builder();
    BuyerList.Summary file =
        BuyerList.read(
            call.file(),
            call.parameter("column").orElse(null),
            buyer -> read.add(ids.buyer(sale, buyer)));
    long[] hashes = Hashes.distinct(read.build().toArray());
    long total;
    if (dryRun) {
      total = lists.preview(sale, hashes, add).length;
    } else {
      stores.deliver(lists.store(sale, hashes, add, call.actor()));
      // Until their leases end, gateways in a crowd screen by the old list.
      Async.sleep(Catalog.STALENESS);
      total = stores.sales().summary(sale.id()).listSize();
    }
    ObjectNode json =
        Json.object().put("buyers", hashes.length).put("duplicates", file.buyers() - hashes.length);
    json.put("total", total).put("column", file.column()).put("dry_run", dryRun);
    file.samples().forEach(json.putArray("samples")::add);
    return Reply.json(200, json);
  }
}
