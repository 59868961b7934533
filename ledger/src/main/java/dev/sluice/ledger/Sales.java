package dev.sluice.ledger;

import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Stock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterable;

/** Reads sales. */
public final class Sales {
  private final Database database;

  /** A sale's line in the catalog. */
  public record Listed(String id, long key, boolean archived) {}

  /** A sale with its stock over all items, and the number of buyers on its allow list. */
  public record Summary(StoredSale stored, Totals totals, long listSize) {}

  /** Counters that are added up over items, and so may outgrow an int. */
  public record Totals(long stock, long held, long confirmed) {
    public static Totals of(List<Stock> items) {
      return new Totals(
          items.stream().mapToLong(Stock::stock).sum(),
          items.stream().mapToLong(Stock::held).sum(),
          items.stream().mapToLong(Stock::confirmed).sum());
    }

    public long available() {
      return Math.max(0, stock - held - confirmed);
    }
  }

  public Sales(Database database) {
    this.database = database;
  }

  public StoredSale get(String id) {
    return database
        .read(handle -> select(handle, "where id = ?", id).findOne())
        .orElseThrow(Problem::unknownSale);
  }

  public Optional<StoredSale> byKey(long key) {
    return database.read(handle -> select(handle, "where key = ?", key).findOne());
  }

  public List<Listed> listing() {
    return database.read(
        handle ->
            handle
                .select("select id, key, archived_at is not null from sales order by id")
                .map(
                    (row, context) ->
                        new Listed(row.getString(1), row.getLong(2), row.getBoolean(3)))
                .list());
  }

  /** The ids of the live sales that ended at least this long ago. */
  public List<String> endedFor(Duration time) {
    return database.read(
        handle ->
            handle
                .select(
                    "select id from sales where archived_at is null and ends_at <= now() - make_interval(secs => ?)",
                    time.toSeconds())
                .mapTo(String.class)
                .list());
  }

  /** Sales in id order that follow an id and whose id contains a text. */
  public List<Summary> page(String after, String containing, int limit) {
    return summaries(
        "where id > ? and strpos(id, ?) > 0 order by id limit ?", after, containing, limit);
  }

  public Summary summary(String id) {
    return summaries("where id = ?", id).stream().findFirst().orElseThrow(Problem::unknownSale);
  }

  /** Each item's counters over all lanes. */
  public List<Stock> stock(Sale sale) {
    return database.read(handle -> stock(handle, sale));
  }

  static List<Stock> stock(Handle handle, Sale sale) {
    List<Stock> items = new ArrayList<>(Collections.nCopies(sale.skus().size(), Stock.NONE));
    handle
        .select(
            "select item, sum(stock), sum(held), sum(confirmed) from stock where lane between ? and ? group by item",
            sale.key(),
            sale.key() + Bounds.LANES - 1)
        .map(
            (row, context) ->
                Map.entry(row.getInt(1), new Stock(row.getInt(2), row.getInt(3), row.getInt(4))))
        .forEach(item -> items.set(item.getKey(), item.getValue()));
    return items;
  }

  static ResultIterable<StoredSale> select(Handle handle, String rest, Object... arguments) {
    return handle
        .select(StoredSale.SELECT + rest, arguments)
        .map((row, context) -> StoredSale.read(row));
  }

  private List<Summary> summaries(String rest, Object... arguments) {
    String sql =
        """
        select * from (%s %s) s,
          lateral (select sum(stock) stock, sum(held) held, sum(confirmed) confirmed
                   from stock where lane between s.key and s.key + 63) totals,
          lateral (select sum(length(hashes) / 8) listed
                   from allow_lists where lane between s.key and s.key + 63) list
        order by id
        """
            .formatted(StoredSale.SELECT, rest);
    return database.read(
        handle ->
            handle
                .select(sql, arguments)
                .map(
                    (row, context) ->
                        new Summary(
                            StoredSale.read(row),
                            new Totals(
                                row.getLong("stock"),
                                row.getLong("held"),
                                row.getLong("confirmed")),
                            row.getLong("listed")))
                .list());
  }
}
