package dev.sluice.ledger;

import com.google.common.collect.Maps;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Journal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** The journal table. */
public final class JournalRows implements Journal {
  static final String COLUMNS =
      "lane, version, stamp, previous_stamp, millis(at), cause, actor, body";

  private final Database database;

  /** Where an entry is, and how large, without its body. */
  public record Heading(long lane, long version, long at, int changes) {}

  public JournalRows(Database database) {
    this.database = database;
  }

  @Override
  public List<Entry> after(long lane, long version, int limit) {
    return database.read(handle -> after(handle, lane, version, limit));
  }

  @Override
  public long[] allowList(long lane) {
    return database.read(handle -> AllowLists.read(handle, lane));
  }

  /** Whether the lane's history passes through this place. */
  public boolean has(long lane, Head head) {
    return lacking(Map.of(lane, head)).isEmpty();
  }

  /** The lanes whose history does not pass through the place that is given for them. */
  public Set<Long> lacking(Map<Long, Head> places) {
    Map<Long, Head> asked = Maps.filterValues(places, head -> !head.equals(Head.START));
    if (asked.isEmpty()) {
      return Set.of();
    }
    return database.read(
        handle ->
            handle
                .createQuery(
                    """
                    select lane from unnest(:lanes, :versions, :stamps) h (lane, version, stamp)
                    where stamp is distinct from (
                      select stamp from journal where lane = h.lane and version = h.version)
                    """)
                .bind("lanes", Columns.longs(asked.keySet()))
                .bind("versions", Columns.longs(asked.values(), Head::version))
                .bind("stamps", Columns.longs(asked.values(), Head::stamp))
                .mapTo(Long.class)
                .set());
  }

  /** The entries next to a version, nearest first: the later ones, or the earlier ones. */
  public List<Heading> headings(long lane, long version, boolean backwards, int limit) {
    String way = backwards ? "< ? order by version desc" : "> ? order by version";
    return database.read(
        handle ->
            handle
                .select(
                    "select version, millis(at), changes from journal where lane = ? and version "
                        + way
                        + " limit ?",
                    lane,
                    version,
                    limit)
                .map(
                    (row, context) ->
                        new Heading(lane, row.getLong(1), row.getLong(2), row.getInt(3)))
                .list());
  }

  static List<Entry> after(Handle handle, long lane, long version, int limit) {
    return handle
        .select(
            "select "
                + COLUMNS
                + " from journal where lane = ? and version > ? order by version limit ?",
            lane,
            version,
            limit)
        .map((row, context) -> read(row))
        .list();
  }

  static Entry read(ResultSet row) throws SQLException {
    return EntryFormat.decode(
        row.getLong(1),
        new Head(row.getLong(2), row.getLong(3)),
        row.getLong(4),
        row.getLong(5),
        Entry.Cause.ofWire(row.getString(6)),
        row.getString(7),
        row.getBytes(8));
  }

  /** Appends one posting's entries, and moves each lane to its newest. */
  static void append(Handle handle, List<Entry> entries, List<Entry> newest) {
    Entry first = entries.get(0);
    int moved =
        handle
            .createUpdate(
                """
                with appended as (
                  insert into journal (lane, version, stamp, previous_stamp, changes, body, at, cause, actor)
                  select *, at_millis(:at), :cause, :actor
                  from unnest(:lanes, :versions, :stamps, :previous, :changes, :bodies)
                )
                update lanes l set version = h.version, stamp = h.stamp, parity = h.parity
                from unnest(:ids, :heads, :headStamps, :parities) h (id, version, stamp, parity)
                where l.id = h.id
                """)
            .bind("at", first.at())
            .bind("cause", first.cause().wire())
            .bind("actor", first.actor())
            .bind("lanes", Columns.longs(entries, Entry::lane))
            .bind("versions", Columns.longs(entries, entry -> entry.head().version()))
            .bind("stamps", Columns.longs(entries, entry -> entry.head().stamp()))
            .bind("previous", Columns.longs(entries, Entry::previousStamp))
            .bind("changes", Columns.ints(entries, entry -> entry.changes().size()))
            .bind("bodies", Columns.bytes(entries, EntryFormat::encode))
            .bind("ids", Columns.longs(newest, Entry::lane))
            .bind("heads", Columns.longs(newest, entry -> entry.head().version()))
            .bind("headStamps", Columns.longs(newest, entry -> entry.head().stamp()))
            .bind("parities", Columns.longs(newest, Entry::parity))
            .execute();
    Columns.expect(moved, newest.size(), "lanes");
  }
}
