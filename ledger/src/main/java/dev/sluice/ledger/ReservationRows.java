package dev.sluice.ledger;

import com.google.common.primitives.Longs;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Hashes;
import dev.sluice.common.model.Line;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Status;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** Reads the reservations table. */
final class ReservationRows {
  static final String COLUMNS =
      """
      r.lane, r.buyer_hash, r.key_hash, r.buyer, array_send(r.lines), r.reference,
      r.limit_per_buyer, r.hold_seconds, millis(r.queued_at), r.status, r.version, r.reason,
      millis(r.decided_at), millis(r.expires_at), millis(r.confirmed_at), millis(r.ended_at),
      r.payment_reference
      """;

  /** What comes before the elements of a one-dimensional array in PostgreSQL's binary form. */
  private static final int ARRAY_HEADER_BYTES = 20;

  private ReservationRows() {}

  /** Visits every reservation, in any status, of each lane's buyers. */
  static void ofBuyers(
      Handle handle, Map<Long, long[]> buyers, BiConsumer<Long, Reservation> visitor) {
    long[] hashes = Longs.concat(buyers.values().toArray(long[][]::new));
    long[] lanes = new long[hashes.length];
    int at = 0;
    for (Map.Entry<Long, long[]> lane : buyers.entrySet()) {
      Arrays.fill(lanes, at, at + lane.getValue().length, lane.getKey());
      at += lane.getValue().length;
    }
    handle
        .createQuery(
            """
            select %s from (select unnest(:lanes) lane, unnest(:buyers) buyer) b, lateral (
              select * from reservations where lane = b.lane and buyer_hash = b.buyer offset 0
            ) r
            """
                .formatted(COLUMNS))
        .bind("lanes", Columns.array(lanes))
        .bind("buyers", Columns.array(hashes))
        .map((row, context) -> Map.entry(row.getLong(1), read(row)))
        .forEach(found -> visitor.accept(found.getKey(), found.getValue()));
  }

  /** Those of the ids that the lane has. */
  static Map<ReservationId, Reservation> find(
      Handle handle, long lane, Collection<ReservationId> ids) {
    Map<ReservationId, Reservation> found = new HashMap<>();
    long[] buyers = Hashes.distinct(ids.stream().mapToLong(ReservationId::buyer).toArray());
    ofBuyers(handle, Map.of(lane, buyers), (same, stored) -> found.put(stored.id(), stored));
    found.keySet().retainAll(Set.copyOf(ids));
    return found;
  }

  /** Starts a query; the rest of it calls the table {@code r}. */
  static Query select(Handle handle, String rest) {
    return handle.createQuery("select " + COLUMNS + " from reservations r " + rest);
  }

  static Reservation read(ResultSet row) throws SQLException {
    Claim claim =
        new Claim(
            new ReservationId(row.getLong(2), row.getLong(3)),
            row.getString(4),
            lines(row.getBytes(5)),
            row.getString(6),
            row.getInt(7),
            row.getInt(8),
            row.getLong(9));
    String reason = row.getString(12);
    return new Reservation(
        claim,
        Status.ofWire(row.getString(10)),
        row.getInt(11),
        reason == null ? null : Code.ofWire(reason),
        row.getLong(13),
        row.getLong(14),
        row.getLong(15),
        row.getLong(16),
        row.getString(17));
  }

  /** Each element is its length and then its value. */
  private static List<Line> lines(byte[] array) {
    ByteBuffer in = ByteBuffer.wrap(array).position(ARRAY_HEADER_BYTES);
    Line[] lines = new Line[in.remaining() / (3 * Long.BYTES)];
    for (int i = 0; i < lines.length; i++) {
      lines[i] = new Line((int) in.getLong(), (int) in.getLong(), (int) in.getLong());
    }
    return List.of(lines);
  }
}
