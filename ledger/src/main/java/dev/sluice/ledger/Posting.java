package dev.sluice.ledger;

import com.google.common.collect.Maps;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Hashes;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.Stock;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jdbi.v3.core.Handle;
import org.slf4j.LoggerFactory;

/**
 * One transaction's locked lanes, each with its {@link Book}. All changes to a lane go this way.
 */
public final class Posting {
  private final Handle handle;
  private final Map<Long, Book> books = new LinkedHashMap<>();
  private long now;

  /** Locks those of the lanes that exist, in id order, so that no two postings can deadlock. */
  Posting(Handle handle, Collection<Long> lanes, Entry.Cause cause, String actor) {
    this.handle = handle;
    List<LaneRow> locked =
        handle
            .createQuery(
                """
                select *, millis(clock_timestamp()) from (
                  select %s from lanes where id = any(:lanes) order by id for no key update
                ) locked
                """
                    .formatted(LaneRow.COLUMNS))
            .bind("lanes", Columns.longs(lanes))
            .map(
                (row, context) -> {
                  now = row.getLong(9);
                  return LaneRow.read(row);
                })
            .list();
    Book.Occasion occasion =
        new Book.Occasion(now, cause, actor, () -> ThreadLocalRandom.current().nextLong());
    locked.forEach(lane -> books.put(lane.id(), new Book(lane, occasion)));
  }

  /** The ledger's clock once the locks were held. */
  public long now() {
    return now;
  }

  public Collection<Book> books() {
    return books.values();
  }

  public Book book(long lane) {
    Book book = books.get(lane);
    if (book == null) {
      throw Problem.unknownSale();
    }
    return book;
  }

  /** Loads these items in every lane. */
  public void loadStock(Collection<Integer> items) {
    BitSet wanted = new BitSet();
    items.forEach(wanted::set);
    loadStock(Maps.transformValues(books, book -> wanted));
  }

  boolean has(long lane) {
    return books.containsKey(lane);
  }

  Handle handle() {
    return handle;
  }

  void loadStock(Map<Long, BitSet> items) {
    Set<Long> tampered = new HashSet<>();
    for (StockRow row : StockRow.select(handle, items)) {
      book(row.lane()).load(row.item(), row.counters());
      if (!row.sealed()) {
        tampered.add(row.lane());
      }
    }
    tampered.forEach(this::recount);
  }

  /** Loads all of a lane's items, and corrects their counters from the reservations. */
  void recount(long lane) {
    Book book = book(lane);
    List<Stock> counted = StockRow.count(handle, book.lane());
    for (StockRow row : StockRow.all(handle, book.lane())) {
      Stock truth = row.truth(counted.get(row.item()));
      book.load(row.item(), row.counters());
      if (!row.sealed() || !truth.equals(row.counters())) {
        LoggerFactory.getLogger(Posting.class)
            .warn(
                "Lane {} item {} stood at {}; counted {}", lane, row.item(), row.counters(), truth);
        book.set(row.item(), truth);
      }
    }
  }

  /** Loads all that these commands can touch: their buyers' reservations, and their items. */
  void load(Map<Long, List<Command>> commands) {
    Map<Long, BitSet> items = new HashMap<>();
    Map<Long, long[]> buyers = new HashMap<>();
    commands.forEach(
        (lane, list) -> {
          BitSet touched = new BitSet();
          long[] hashes = new long[list.size()];
          for (int i = 0; i < hashes.length; i++) {
            hashes[i] = list.get(i).claim().id().buyer();
            list.get(i).claim().lines().forEach(line -> touched.set(line.item()));
          }
          items.put(lane, touched);
          buyers.put(lane, Hashes.distinct(hashes));
        });
    ReservationRows.ofBuyers(handle, buyers, (lane, stored) -> load(lane, stored, items));
    loadStock(items);
  }

  /** Loads a stored reservation, and notes the items that must be loaded with it. */
  void load(long lane, Reservation stored, Map<Long, BitSet> items) {
    book(lane).load(stored);
    BitSet touched = items.computeIfAbsent(lane, id -> new BitSet());
    stored.claim().lines().forEach(line -> touched.set(line.item()));
  }

  /** Writes what the books decided, with one statement a table, and returns the new entries. */
  List<Entry> write() {
    List<Entry> entries = new ArrayList<>();
    List<Entry> newest = new ArrayList<>();
    List<StockRow> stock = new ArrayList<>();
    Map<Long, List<Reservation>> fresh = new HashMap<>();
    Map<Long, List<Reservation>> changed = new HashMap<>();
    books.forEach(
        (lane, book) -> {
          List<Entry> own = book.close();
          if (!own.isEmpty()) {
            entries.addAll(own);
            newest.add(own.get(own.size() - 1));
            BitSet touched = new BitSet();
            own.forEach(entry -> entry.stock().forEach(change -> touched.set(change.item())));
            touched.stream().forEach(item -> stock.add(StockRow.of(lane, item, book.stock(item))));
            fresh.put(lane, book.written(false));
            changed.put(lane, book.written(true));
          }
        });
    if (!entries.isEmpty()) {
      ReservationWriter.insert(handle, fresh);
      ReservationWriter.update(handle, changed);
      Holds.note(handle, entries);
      StockRow.write(handle, stock);
      JournalRows.append(handle, entries, newest);
    }
    return entries;
  }
}
