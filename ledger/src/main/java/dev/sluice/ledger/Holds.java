package dev.sluice.ledger;

import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Lane;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.Status;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** Notes when holds fall due, finds those that are, and expires them. */
public final class Holds {
  /** About the most holds that one transaction expires. */
  private static final int BATCH = 5_000;

  private static final int COUNTED = 10_000;

  private final Database database;

  /**
   * What one transaction expired.
   *
   * @param more whether it left deadlines that were due
   */
  public record Expired(List<Entry> entries, boolean more) {}

  /** One row of the table, whose buyers are a stretch of a longer list. */
  private record Deadline(Entry entry, long due, int first, int last) {}

  public Holds(Database database) {
    this.database = database;
  }

  /** The lanes of these partitions in which a deadline has come. */
  public List<Lane> lanesDue(Collection<Integer> partitions) {
    return database.read(
        handle ->
            handle
                .createQuery(
                    """
                    select id, partition from lanes l
                    where partition = any(:partitions) and not retired
                      and now() >= (select due from deadlines where lane = l.id order by due limit 1)
                    """)
                .bind("partitions", Columns.ints(partitions))
                .map((row, context) -> new Lane(row.getLong(1), row.getInt(2)))
                .list());
  }

  /** Holds that are more than two seconds past their deadline, up to 10,000. */
  public long overdue(List<Lane> lanes) {
    return database.read(
        handle ->
            handle
                .createQuery(
                    """
                    select count(*) from (
                      select distinct * from (
                        select lane, due, unnest(buyers) buyer from deadlines
                        where lane = any(:lanes) and due < now() - interval '2 seconds' limit :most) late
                    ) d, lateral (
                      select from reservations
                      where lane = d.lane and buyer_hash = d.buyer and status = 'held' and expires_at = d.due
                      offset 0
                    ) r
                    """)
                .bind("lanes", Columns.longs(lanes, Lane::id))
                .bind("most", COUNTED)
                .mapTo(Long.class)
                .one());
  }

  /** Expires the earliest holds that were due at a mark which the ledger has passed. */
  public Expired expire(long lane, long mark) {
    return database.transaction(
        handle -> {
          // One stuck lane must not keep the others waiting.
          handle.execute("set local lock_timeout = '500ms'; set local enable_bitmapscan = off");
          Posting posting = new Posting(handle, List.of(lane), Entry.Cause.EXPIRY, "worker");
          List<Reservation> due = takeDue(handle, lane, mark);
          Map<Long, BitSet> items = new HashMap<>();
          due.forEach(held -> posting.load(lane, held, items));
          posting.loadStock(items);
          due.forEach(held -> posting.book(lane).expire(held.id(), mark));
          boolean more =
              handle
                  .select(
                      "select exists (select from deadlines where lane = ? and due <= at_millis(?))",
                      lane,
                      mark)
                  .mapTo(Boolean.class)
                  .one();
          return new Expired(posting.write(), more);
        });
  }

  /** Stores the deadlines that these entries set. */
  static void note(Handle handle, List<Entry> entries) {
    List<Deadline> rows = new ArrayList<>();
    List<Long> buyers = new ArrayList<>();
    for (Entry entry : entries) {
      entry.changes().stream()
          .map(Entry.Change::reservation)
          .filter(reservation -> reservation.status() == Status.HELD)
          .collect(Collectors.groupingBy(Reservation::expiresAt))
          .forEach(
              (due, holds) -> {
                rows.add(new Deadline(entry, due, buyers.size() + 1, buyers.size() + holds.size()));
                holds.forEach(hold -> buyers.add(hold.id().buyer()));
              });
    }
    if (rows.isEmpty()) {
      return;
    }
    handle
        .createUpdate(
            """
            insert into deadlines
            select lane, at_millis(due), version, (:buyers)[first : last]
            from unnest(:lanes, :due, :versions, :first, :last) d (lane, due, version, first, last)
            """)
        .bind("buyers", Columns.longs(buyers))
        .bind("lanes", Columns.longs(rows, row -> row.entry().lane()))
        .bind("due", Columns.longs(rows, Deadline::due))
        .bind("versions", Columns.longs(rows, row -> row.entry().head().version()))
        .bind("first", Columns.ints(rows, Deadline::first))
        .bind("last", Columns.ints(rows, Deadline::last))
        .execute();
  }

  /**
   * Deletes the earliest deadlines up to a time, and returns the holds that they still apply to.
   */
  private static List<Reservation> takeDue(Handle handle, long lane, long time) {
    return handle
        .createQuery(
            """
            with earliest as (
              select ctid, sum(cardinality(buyers)) over (order by due, version) - cardinality(buyers) before
              from deadlines where lane = :lane and due <= at_millis(:time)
              order by due, version limit :batch
            ), taken as (
              delete from deadlines
              where ctid = any(array(select ctid from earliest where before < :batch))
              returning due, buyers
            )
            select %s from (select distinct unnest(buyers) buyer from taken) b, lateral (
              select * from reservations where lane = :lane and buyer_hash = b.buyer offset 0
            ) r
            where status = 'held' and expires_at <= (select max(due) from taken)
            """
                .formatted(ReservationRows.COLUMNS))
        .bind("lane", lane)
        .bind("time", time)
        .bind("batch", BATCH)
        .map((row, context) -> ReservationRows.read(row))
        .list();
  }
}
