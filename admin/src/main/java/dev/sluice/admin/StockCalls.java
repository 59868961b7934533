package dev.sluice.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.admin.sheet.StockSheet;
import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Fields;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Sale;
import dev.sluice.common.runtime.Http;
import dev.sluice.common.runtime.Reply;
import dev.sluice.ledger.Amendment;
import dev.sluice.ledger.Book;
import dev.sluice.reconciler.Stores;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Restocks and cuts. */
final class StockCalls {
  private final Stores stores;
  private final SaleViews views;

  StockCalls(Stores stores, SaleViews views) {
    this.stores = stores;
    this.views = views;
  }

  static Reply readSheet(Call call) {
    ObjectNode json = Json.object();
    ArrayNode items = json.putArray("items");
    StockSheet.read(call.file()).forEach(item -> items.add(item.json()));
    return Reply.json(200, json);
  }

  Reply change(Call call) {
    String key = Http.idempotencyKey(call.header("Idempotency-Key"));
    Fields body = call.fields(List.of("sku", "delta"));
    String sku = body.name("sku");
    int delta = body.integer("delta", -Bounds.STOCK, Bounds.STOCK);
    if (delta == 0) {
      throw body.wrong("delta", "must not be 0");
    }
    // A cut that is refused still commits, since its entries free what it withheld.
    AtomicInteger removable = new AtomicInteger(-1);
    stores.deliver(
        Amendment.make(
            stores.database(),
            call.saleId(),
            delta > 0 ? Entry.Cause.RESTOCK : Entry.Cause.CUT,
            call.actor(),
            sale -> removable.set(change(sale, key, sku, delta))));
    if (removable.get() >= 0) {
      return Reply.of(
          new Problem(
              Code.INSUFFICIENT_STOCK, "At most " + removable + " can go; buyers have the rest."),
          Json.object().put("removable", removable.get()));
    }
    return views.show(200, call.saleId());
  }

  /** Returns -1, or how many units could go if a cut asks for more. */
  private int change(Amendment amendment, String key, String sku, int delta) {
    Sale sale = amendment.stored().sale();
    int item = sale.item(sku);
    if (amendment.repeats(key, item, delta)) {
      return -1;
    }
    amendment.stored().requireLive();
    amendment.posting().loadStock(List.of(item));
    Collection<Book> books = amendment.posting().books();
    if (delta > 0) {
      restock(sale, books, item, delta);
    } else {
      Map<Book, Integer> withheld = withhold(books, item, -delta);
      int units = withheld.values().stream().mapToInt(Integer::intValue).sum();
      if (units < -delta) {
        return units;
      }
      withheld.forEach((book, share) -> book.resize(item, -share));
    }
    amendment.remember(key, item, delta);
    return -1;
  }

  private static void restock(Sale sale, Collection<Book> books, int item, int units) {
    if (books.stream().mapToLong(book -> book.stock(item).stock()).sum() + units > Bounds.STOCK) {
      throw Problem.invalid("delta would take the stock past " + Bounds.STOCK + " units.");
    }
    for (Book book : books) {
      int share = sale.share(units, item, book.lane().id());
      if (share > 0) {
        book.resize(item, share);
      }
    }
  }

  /** Only the gates know which units queued buyers have, so the units are taken there first. */
  private Map<Book, Integer> withhold(Collection<Book> books, int item, int units) {
    Map<Book, Integer> withheld = new HashMap<>();
    int lacking = units;
    for (Book book : books) {
      if (lacking > 0 && book.stock(item).available() > 0) {
        int got = stores.withhold(book, Map.of(item, lacking)).getOrDefault(item, 0);
        withheld.put(book, got);
        lacking -= got;
      }
    }
    return withheld;
  }
}
