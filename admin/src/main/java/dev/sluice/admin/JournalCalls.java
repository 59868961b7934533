package dev.sluice.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterators;
import com.google.common.primitives.Longs;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Lane;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.ReservationJson;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Sale;
import dev.sluice.common.runtime.Reply;
import dev.sluice.ledger.JournalRows;
import dev.sluice.reconciler.Stores;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Pages through a sale's journal. Each lane has its own versions, so the cursor is one version a
 * lane, and a reader who keeps it misses nothing.
 */
final class JournalCalls {
  /** A page ends once it has this many reservation changes. */
  private static final int PAGE_CHANGES = 5_000;

  private final Stores stores;

  JournalCalls(Stores stores) {
    this.stores = stores;
  }

  Reply page(Call call) {
    call.takes("order", "after", "limit");
    String order = call.parameter("order").orElse("oldest");
    if (!List.of("oldest", "newest").contains(order)) {
      throw Problem.invalid("order must be oldest or newest.");
    }
    boolean backwards = order.equals("newest");
    Sale sale = stores.sales().get(call.saleId()).sale();
    long[] cursor =
        cursor(
            call.parameter("after").orElse(backwards ? Long.toString(Long.MAX_VALUE) : "0"), sale);
    int limit = call.limit();
    JournalRows journal = stores.journal();
    Comparator<JournalRows.Heading> byTime = Comparator.comparingLong(JournalRows.Heading::at);
    Iterator<JournalRows.Heading> headings =
        Iterators.mergeSorted(
            sale.lanes().stream()
                .map(
                    lane ->
                        journal
                            .headings(lane.id(), cursor[lane.number()], backwards, limit + 1)
                            .iterator())
                .toList(),
            backwards ? byTime.reversed() : byTime);
    ObjectNode json = Json.object();
    ArrayNode entries = json.putArray("entries");
    ReservationJson reservations = new ReservationJson();
    for (int changes = 0;
        headings.hasNext() && entries.size() < limit && changes < PAGE_CHANGES; ) {
      JournalRows.Heading next = headings.next();
      journal
          .after(next.lane(), next.version() - 1, 1)
          .forEach(entry -> entries.add(entry(sale, entry, reservations)));
      cursor[Lane.number(next.lane())] = next.version();
      changes += next.changes();
    }
    return Reply.json(
        200, json.put("next", Longs.join(".", cursor)).put("more", headings.hasNext()));
  }

  /** A single number stands for that version in every lane. */
  private static long[] cursor(String text, Sale sale) {
    List<String> parts = Splitter.on('.').splitToList(text);
    long[] cursor = new long[sale.lanes().size()];
    for (int lane = 0; lane < cursor.length; lane++) {
      Long version =
          parts.size() == 1 || parts.size() == cursor.length
              ? Longs.tryParse(parts.get(lane % parts.size()))
              : null;
      if (version == null || version < 0) {
        throw Call.badCursor();
      }
      cursor[lane] = version;
    }
    return cursor;
  }

  private static ObjectNode entry(Sale sale, Entry entry, ReservationJson reservations) {
    ObjectNode json =
        Json.object().put("lane", Lane.number(entry.lane())).put("version", entry.head().version());
    json.put("at", Json.time(entry.at()))
        .put("cause", entry.cause().wire())
        .put("actor", entry.actor());
    Rules rules = entry.rules();
    if (rules != null) {
      ArrayNode items =
          json.putObject("rules").<ObjectNode>setAll(SaleViews.rules(rules)).putArray("items");
      IntStream.range(0, sale.skus().size())
          .forEach(item -> items.add(SaleViews.item(sale, rules, item)));
    }
    ArrayNode stock = json.putArray("stock");
    for (Entry.StockChange change : entry.stock()) {
      ObjectNode one = stock.addObject().put("sku", sale.skus().get(change.item()));
      one.set("before", SaleViews.counters(change.before()));
      one.set("after", SaleViews.counters(change.after()));
    }
    ArrayNode changes = json.putArray("changes");
    for (Entry.Change change : entry.changes()) {
      changes
          .addObject()
          .put("actor", change.actor())
          .set("reservation", reservations.node(sale, change.reservation()));
    }
    return json;
  }
}
