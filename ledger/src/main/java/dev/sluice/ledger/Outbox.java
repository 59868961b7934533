package dev.sluice.ledger;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Lane;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Hands out the journal entries whose events are not published yet. One publisher at a time has a
 * sale, and an entry counts as published only after that publisher has returned.
 */
public final class Outbox {
  private static final int ENTRIES = 4_000;
  private static final int CHANGES = 20_000;

  private final Database database;

  /**
   * One sale's share of a round.
   *
   * @param entries each lane's in order
   * @param soldOut the items that events last called sold out; the publisher keeps it up to date
   */
  public record Due(long saleKey, List<Entry> entries, Set<Integer> soldOut) {}

  public Outbox(Database database) {
    this.database = database;
  }

  /** Runs one round, and returns the number of reservation changes in it. */
  public int publish(Consumer<List<Due>> publisher) {
    return database.transaction(
        handle -> {
          Map<Long, List<Integer>> soldOut = lock(handle);
          if (soldOut.isEmpty()) {
            return 0;
          }
          handle.execute("set local idle_in_transaction_session_timeout = '10s'");
          List<Entry> entries = take(handle, soldOut.keySet());
          List<Due> round = new ArrayList<>();
          entries.stream()
              .collect(Collectors.groupingBy(entry -> Lane.saleKey(entry.lane())))
              .forEach(
                  (key, own) ->
                      round.add(
                          new Due(key, own, new TreeSet<>(requireNonNull(soldOut.get(key))))));
          publisher.accept(round);
          for (Due due : round) {
            if (!List.copyOf(due.soldOut()).equals(soldOut.get(due.saleKey()))) {
              handle.execute(
                  "update outboxes set sold_out = ? where sale_key = ?",
                  Columns.ints(due.soldOut()),
                  due.saleKey());
            }
          }
          return entries.stream().mapToInt(entry -> entry.changes().size()).sum();
        });
  }

  /** The age in seconds of the oldest entry that is not published. */
  public double lag() {
    return database.read(
        handle ->
            handle
                .select(
                    "select coalesce(date_part('epoch', now() - min(at)), 0) from journal where not published")
                .mapTo(Double.class)
                .one());
  }

  private static Map<Long, List<Integer>> lock(Handle handle) {
    return handle
        .select(
            """
            select sale_key, sold_out from outboxes
            where sale_key = any(array(
              select distinct lane - lane % 64 from (
                select lane from journal where not published order by lane, version limit 100000) j))
            for no key update skip locked
            """)
        .map((row, context) -> Map.entry(row.getLong(1), Columns.intList(row, "sold_out")))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Takes the sales' oldest entries in turn, so that a busy lane holds no other back. */
  private static List<Entry> take(Handle handle, Set<Long> sales) {
    return handle
        .createQuery(
            """
            with due as (
              select j.* from unnest(:sales) s (key), lateral (
                select ctid, lane, version, changes from journal
                where not published and lane between s.key and s.key + 63
                order by lane, version limit :entries) j
            ), dealt as (
              select *, row_number() over (partition by lane order by version) turn from due
            ), counted as (
              select ctid, sum(changes + 4) over (order by turn, lane) - changes before from dealt
            ), taken as (
              update journal set published = true
              where ctid = any(array(select ctid from counted where before < :changes))
              returning *
            )
            select %s from taken order by lane, version
            """
                .formatted(JournalRows.COLUMNS))
        .bind("sales", Columns.longs(sales))
        .bind("entries", ENTRIES)
        .bind("changes", CHANGES)
        .map((row, context) -> JournalRows.read(row))
        .list();
  }
}
