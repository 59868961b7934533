package dev.sluice.ledger;

import com.google.common.collect.Iterators;
import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Lane;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Stock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterator;

/** One lane at one version, read without locks. It is good only inside {@link #read}. */
public final class Snapshot {
  private static final int FETCH_ROWS = 5_000;

  private final Handle handle;
  private final LaneRow lane;
  private final StoredSale stored;

  private Snapshot(Handle handle, long id) {
    this.handle = handle;
    lane =
        handle
            .select("select " + LaneRow.COLUMNS + " from lanes where id = ?", id)
            .map((row, context) -> LaneRow.read(row))
            .findOne()
            .orElseThrow(Problem::unknownSale);
    stored = Sales.select(handle, "where key = ?", Lane.saleKey(id)).one();
  }

  public static <T> T read(Database database, long lane, Function<Snapshot, T> reader) {
    return database.snapshot(handle -> reader.apply(new Snapshot(handle, lane)));
  }

  public LaneRow lane() {
    return lane;
  }

  public StoredSale stored() {
    return stored;
  }

  /** Each item's counters as the table has them. */
  public List<Stock> counters() {
    List<Stock> counters = new ArrayList<>(Collections.nCopies(lane.items(), Stock.NONE));
    StockRow.all(handle, lane).forEach(row -> counters.set(row.item(), row.counters()));
    return counters;
  }

  /** What the counters should be, given each item's units in held and confirmed reservations. */
  public List<Stock> truth(List<Stock> counted) {
    List<Stock> truth = new ArrayList<>(counted);
    StockRow.all(handle, lane)
        .forEach(row -> truth.set(row.item(), row.truth(counted.get(row.item()))));
    return truth;
  }

  /** Counters that are fit to sell from: the stored ones, unless somebody has edited them. */
  public List<Stock> stock() {
    return StockRow.all(handle, lane).stream().allMatch(StockRow::sealed)
        ? counters()
        : truth(StockRow.count(handle, lane));
  }

  /** Visits the entries from just after a version up to this snapshot's. */
  public void entriesAfter(long version, Consumer<Entry> visitor) {
    for (long at = version; at < lane.head().version(); at += 32) {
      JournalRows.after(handle, lane.id(), at, 32).forEach(visitor);
    }
  }

  public Map<ReservationId, Reservation> find(Collection<ReservationId> ids) {
    return ReservationRows.find(handle, lane.id(), ids);
  }

  public long[] allowList() {
    return AllowLists.read(handle, lane.id());
  }

  /** Visits every reservation, dead ones too, in id order and in chunks. */
  public void reservations(Consumer<List<Reservation>> visitor) {
    handle.execute("set local enable_sort = off");
    try (ResultIterator<Reservation> rows =
        ReservationRows.select(handle, "where lane = :lane order by buyer_hash, key_hash")
            .bind("lane", lane.id())
            .setFetchSize(FETCH_ROWS)
            .map((row, context) -> ReservationRows.read(row))
            .iterator()) {
      Iterators.partition(rows, Bounds.CHUNK).forEachRemaining(visitor);
    }
  }
}
