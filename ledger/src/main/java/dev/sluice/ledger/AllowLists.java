package dev.sluice.ledger;

import com.google.common.primitives.Longs;
import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Hashes;
import dev.sluice.common.model.Lane;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Sale;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import org.jdbi.v3.core.Handle;

/** Each lane's part of its sale's allow list. Only the newest list is kept. */
public final class AllowLists {
  private final Database database;

  public AllowLists(Database database) {
    this.database = database;
  }

  /** The list that would result from these sorted hashes. */
  public long[] preview(Sale sale, long[] hashes, boolean add) {
    return database.read(handle -> combine(handle, sale, hashes, add));
  }

  /** Replaces the list or adds to it, and turns it on. The lanes are locked only at the end. */
  public List<Entry> store(Sale sale, long[] hashes, boolean add, String actor) {
    return database.transaction(
        handle -> {
          Database.patient(handle);
          handle.execute("set local idle_in_transaction_session_timeout = '30s'");
          StoredSale now = SaleMaker.lock(handle, sale.id()).orElseThrow(Problem::unknownSale);
          if (now.sale().salt() != sale.salt()) {
            throw new Problem(
                Code.UNAVAILABLE, "The sale was deleted meanwhile. Send the list again.");
          }
          write(handle, now.sale(), combine(handle, now.sale(), hashes, add));
          // Jdbi gives a nested transaction on this thread the same connection.
          return Amendment.make(
              database,
              sale.id(),
              Entry.Cause.RULES,
              actor,
              amendment -> amendment.rules(now.rules().withList(newId())));
        });
  }

  static long newId() {
    return ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
  }

  static long[] read(Handle handle, long lane) {
    return handle
        .select("select hashes from allow_lists where lane = ?", lane)
        .map((row, context) -> Hashes.unpack(row.getBytes(1)))
        .findOne()
        .orElseGet(() -> new long[0]);
  }

  static long[] read(Handle handle, Sale sale) {
    return Hashes.distinct(
        Longs.concat(
            sale.laneIds().stream().map(lane -> read(handle, lane)).toArray(long[][]::new)));
  }

  static void write(Handle handle, Sale sale, long[] sorted) {
    List<LongStream.Builder> parts =
        sale.lanes().stream().map(lane -> LongStream.builder()).toList();
    for (long hash : sorted) {
      parts.get(sale.laneOf(hash).number()).add(hash);
    }
    for (Lane lane : sale.lanes()) {
      long[] part = parts.get(lane.number()).build().toArray();
      handle.execute(
          "insert into allow_lists values (?, ?) on conflict (lane) do update set hashes = excluded.hashes",
          lane.id(),
          Hashes.pack(part, 0, part.length));
    }
  }

  private static long[] combine(Handle handle, Sale sale, long[] hashes, boolean add) {
    long[] all = add ? Hashes.distinct(Longs.concat(read(handle, sale), hashes)) : hashes;
    if (all.length > Bounds.ALLOW_LIST) {
      throw new Problem(
          Code.TOO_LARGE,
          "The list would have " + all.length + " buyers; the most is " + Bounds.ALLOW_LIST + ".");
    }
    return all;
  }
}
