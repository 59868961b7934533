package dev.sluice.ledger;

import com.google.common.hash.Hashing;
import dev.sluice.common.model.Packer;
import dev.sluice.common.model.Stock;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/**
 * One item's counters in one lane. The seal repeats the stock and adds a checksum, so counters that
 * somebody edited are never sold from, and the stock that Sluice last wrote can be told.
 */
record StockRow(long lane, int item, Stock counters, long seal) {

  /**
   * The row to store. Counters beyond the stock would break the table's constraint: they are cut
   * down to it and left unsealed, so that each use counts them again.
   */
  static StockRow of(long lane, int item, Stock counters) {
    int confirmed = Math.min(counters.confirmed(), counters.stock());
    int held = Math.min(counters.held(), counters.stock() - confirmed);
    return new StockRow(
        lane, item, new Stock(counters.stock(), held, confirmed), seal(lane, item, counters));
  }

  boolean sealed() {
    return seal == seal(lane, item, counters);
  }

  /** The right counters, given the held and confirmed units that the reservations add up to. */
  Stock truth(Stock counted) {
    Stock sealedStock = counted.resize((int) (seal >>> 32));
    boolean stockEdited =
        seal == seal(lane, item, sealedStock)
            || seal
                == seal(
                    lane,
                    item,
                    new Stock(sealedStock.stock(), counters.held(), counters.confirmed()));
    return stockEdited ? sealedStock : counted.resize(counters.stock());
  }

  static List<StockRow> all(Handle handle, LaneRow lane) {
    BitSet items = new BitSet();
    items.set(0, lane.items());
    return select(handle, Map.of(lane.id(), items));
  }

  /** A row that has been deleted comes back empty and unsealed. */
  static List<StockRow> select(Handle handle, Map<Long, BitSet> items) {
    List<StockRow> keys = new ArrayList<>();
    items.forEach(
        (lane, set) ->
            set.stream().forEach(item -> keys.add(new StockRow(lane, item, Stock.NONE, 0))));
    return handle
        .createQuery(
            """
            select k.lane, k.item, s.stock, s.held, s.confirmed, s.seal
            from unnest(:lanes, :items) k (lane, item) left join stock s using (lane, item)
            """)
        .bind("lanes", Columns.longs(keys, StockRow::lane))
        .bind("items", Columns.ints(keys, StockRow::item))
        .map(
            (row, context) ->
                new StockRow(
                    row.getLong(1),
                    row.getInt(2),
                    new Stock(row.getInt(3), row.getInt(4), row.getInt(5)),
                    row.getLong(6)))
        .list();
  }

  /** Each item's held and confirmed units, added up from the reservations. */
  static List<Stock> count(Handle handle, LaneRow lane) {
    Database.patient(handle);
    List<Stock> counted = new ArrayList<>(Collections.nCopies(lane.items(), Stock.NONE));
    handle
        .createQuery(
            """
            select lines[n], coalesce(sum(lines[n + 1]) filter (where status = 'held'), 0),
                   coalesce(sum(lines[n + 1]) filter (where status = 'confirmed'), 0)
            from (
              select lines, status, generate_series(1, cardinality(lines), 3) n
              from reservations where lane = :lane and status in ('held', 'confirmed')
            ) r
            where lines[n] between 0 and :items - 1 group by 1
            """)
        .bind("lane", lane.id())
        .bind("items", lane.items())
        .map((row, context) -> Map.entry(row.getInt(1), new Stock(0, row.getInt(2), row.getInt(3))))
        .forEach(item -> counted.set(item.getKey(), item.getValue()));
    return counted;
  }

  static void write(Handle handle, List<StockRow> rows) {
    if (rows.isEmpty()) {
      return;
    }
    handle
        .createUpdate(
            """
            insert into stock select * from unnest(:lanes, :items, :stock, :held, :confirmed, :seals)
            on conflict (lane, item) do update set stock = excluded.stock, held = excluded.held,
              confirmed = excluded.confirmed, seal = excluded.seal
            """)
        .bind("lanes", Columns.longs(rows, StockRow::lane))
        .bind("items", Columns.ints(rows, StockRow::item))
        .bind("stock", Columns.ints(rows, row -> row.counters.stock()))
        .bind("held", Columns.ints(rows, row -> row.counters.held()))
        .bind("confirmed", Columns.ints(rows, row -> row.counters.confirmed()))
        .bind("seals", Columns.longs(rows, StockRow::seal))
        .execute();
  }

  private static long seal(long lane, int item, Stock counters) {
    Packer fields = new Packer(24).i64(lane).i32(item);
    fields.i32(counters.stock()).i32(counters.held()).i32(counters.confirmed());
    return (long) counters.stock() << 32 | Hashing.crc32c().hashBytes(fields.toBytes()).padToLong();
  }
}
