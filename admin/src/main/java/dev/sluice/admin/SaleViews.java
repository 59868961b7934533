package dev.sluice.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Names;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Stock;
import dev.sluice.common.runtime.Reply;
import dev.sluice.ledger.Sales;
import dev.sluice.ledger.StoredSale;
import dev.sluice.reconciler.Stores;
import dev.sluice.reserver.Totals;
import dev.sluice.reserver.Unavailable;
import io.lettuce.core.RedisException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Shows sales as the ledger has them. */
final class SaleViews {
  private static final List<String> STATES =
      List.of("scheduled", "open", "paused", "sold_out", "ended", "archived");

  private final Stores stores;

  SaleViews(Stores stores) {
    this.stores = stores;
  }

  Reply show(int status, String id) {
    Sales.Summary summary = stores.sales().summary(id);
    Sale sale = summary.stored().sale();
    List<Stock> stock = stores.sales().stock(sale);
    // Added up from the items, so that the answer agrees with itself in the middle of a sale.
    ObjectNode json =
        summary(new Sales.Summary(summary.stored(), Sales.Totals.of(stock), summary.listSize()));
    json.put("queued", summary.stored().archived() ? Long.valueOf(0) : queued(sale));
    ArrayNode items = json.putArray("items");
    for (int item = 0; item < stock.size(); item++) {
      items.add(
          item(sale, summary.stored().rules(), item).<ObjectNode>setAll(counters(stock.get(item))));
    }
    return Reply.json(status, json);
  }

  Reply list(Call call) {
    call.takes("state", "q", "after", "limit");
    Optional<String> state = call.parameter("state");
    if (state.isPresent() && !STATES.contains(state.get())) {
      throw Problem.invalid("state must be one of " + String.join(", ", STATES) + ".");
    }
    String text =
        call.parameter("q").map(q -> Names.check("q", q).toLowerCase(Locale.ROOT)).orElse("");
    String after = call.parameter("after").map(Names::saleId).orElse("");
    int limit = call.limit();
    List<Sales.Summary> found = new ArrayList<>();
    List<Sales.Summary> page;
    do {
      page = stores.sales().page(after, text, limit + 1);
      for (Sales.Summary one : page) {
        after = one.stored().sale().id();
        if (state.isEmpty() || state.get().equals(state(one))) {
          found.add(one);
        }
      }
    } while (page.size() > limit && found.size() <= limit);
    ObjectNode json = Json.object();
    json.putArray("sales").addAll(found.stream().limit(limit).map(SaleViews::summary).toList());
    return Reply.json(
        200,
        json.put("next", found.size() > limit ? found.get(limit - 1).stored().sale().id() : null));
  }

  static ObjectNode rules(Rules rules) {
    ObjectNode json =
        Json.object()
            .put("starts_at", Json.time(rules.startsAt()))
            .put("ends_at", Json.time(rules.endsAt()));
    json.put("paused", rules.paused()).put("limit_per_buyer", rules.limit());
    json.put("hold_seconds", rules.holdSeconds()).put("max_hold_seconds", rules.maxHoldSeconds());
    return json.put("show_stock", rules.showStock()).put("allow_list", rules.allowList());
  }

  static ObjectNode item(Sale sale, Rules rules, int item) {
    int limit = rules.itemLimits().get(item);
    return Json.object()
        .put("sku", sale.skus().get(item))
        .put("limit_per_buyer", limit == 0 ? null : Integer.valueOf(limit));
  }

  static ObjectNode counters(Stock stock) {
    return counters(Sales.Totals.of(List.of(stock)));
  }

  private static ObjectNode counters(Sales.Totals totals) {
    return Json.object()
        .put("stock", totals.stock())
        .put("available", totals.available())
        .put("held", totals.held())
        .put("confirmed", totals.confirmed());
  }

  private static ObjectNode summary(Sales.Summary summary) {
    StoredSale stored = summary.stored();
    ObjectNode json = Json.object().put("id", stored.sale().id()).put("state", state(summary));
    json.setAll(rules(stored.rules()));
    json.put("lanes", stored.sale().lanes().size()).put("allow_list_size", summary.listSize());
    json.put("rehearsal", stored.sale().rehearsal())
        .put("created_at", Json.time(stored.createdAt()));
    return json.put("server_time", Json.time(stored.now()))
        .set("totals", counters(summary.totals()));
  }

  private static String state(Sales.Summary summary) {
    StoredSale stored = summary.stored();
    return stored.archived()
        ? "archived"
        : stored.rules().state(stored.now(), summary.totals().available() > 0);
  }

  /** Null while a gate is closed or out of reach: the ledger's figures are still worth showing. */
  private @Nullable Long queued(Sale sale) {
    try {
      return stores.totals(sale).stream().mapToLong(Totals::claims).sum();
    } catch (Unavailable | RedisException | CompletionException e) {
      return null;
    }
  }
}
