package dev.sluice.ledger;

import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Lane;
import dev.sluice.common.model.Reservation;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the holds that are due, and expires them. */
public final class Holds {
  /** The most holds that one transaction expires. */
  public static final int BATCH = 5_000;

  private static final int COUNTED = 100_000;

  private final Database database;

  public Holds(Database database) {
    this.database = database;
  }

  /** The lanes of these partitions that have a hold whose deadline has come. */
  public List<Lane> lanesDue(Collection<Integer> partitions) {
    return database.read(
        handle ->
            handle
                .createQuery(
                    """
                        select id, partition from lanes l
                        where partition = any(:partitions) and not retired and now() >= (
                          select expires_at from reservations where lane = l.id and status = 'held'
                          order by expires_at limit 1)
                        """)
                .bind("partitions", Columns.ints(partitions))
                .map((row, context) -> new Lane(row.getLong(1), row.getInt(2)))
                .list());
  }

  /** Holds that are more than two seconds past their deadline, up to 100,000. */
  public long overdue(List<Lane> lanes) {
    return database.read(
        handle ->
            handle
                .createQuery(
                    """
                        select count(*) from (
                          select from reservations where lane = any(:lanes) and status = 'held'
                            and expires_at < now() - interval '2 seconds' limit :most) late
                        """)
                .bind("lanes", Columns.longs(lanes, Lane::id))
                .bind("most", COUNTED)
                .mapTo(Long.class)
                .one());
  }

  /** Expires up to {@link #BATCH} holds that were due at a mark which the ledger has passed. */
  public List<Entry> expire(long lane, long mark) {
    return database.transaction(
        handle -> {
          // One stuck lane must not keep the others waiting.
          handle.execute("set local lock_timeout = '500ms'; set local enable_bitmapscan = off");
          Posting posting = new Posting(handle, List.of(lane), Entry.Cause.EXPIRY, "worker");
          List<Reservation> due =
              ReservationRows.select(
                      handle,
                      """
                      where lane = :lane and status = 'held' and expires_at <= at_millis(:mark)
                      order by expires_at limit :batch
                      """)
                  .bind("lane", lane)
                  .bind("mark", mark)
                  .bind("batch", BATCH)
                  .map((row, context) -> ReservationRows.read(row))
                  .list();
          Map<Long, BitSet> items = new HashMap<>();
          due.forEach(held -> posting.load(lane, held, items));
          posting.loadStock(items);
          due.forEach(held -> posting.book(lane).expire(held.id(), mark));
          return posting.write();
        });
  }
}
