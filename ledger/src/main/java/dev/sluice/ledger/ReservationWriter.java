package dev.sluice.ledger;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Ordering;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Line;
import dev.sluice.common.model.Packer;
import dev.sluice.common.model.Reservation;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Writes the reservations table: new rows by binary {@code COPY}, changes by one update. */
final class ReservationWriter {
  private static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(ISO_8859_1);
  private static final long POSTGRES_EPOCH = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();
  private static final int INT4_OID = 23;
  private static final int NULL = -1;
  private static final int FIELDS = 17;
  private static final int CHUNK_BYTES = 64 * 1024;
  private static final Ordering<Reservation> BY_BUYER =
      Ordering.from(Comparator.comparingLong(row -> row.id().buyer()));
  private static final String COPY =
      """
      copy reservations (lane, buyer_hash, key_hash, queued_at, decided_at, expires_at,
        confirmed_at, ended_at, version, limit_per_buyer, hold_seconds, lines, status, reason,
        buyer, reference, payment_reference) from stdin (format binary)
      """;

  private ReservationWriter() {}

  static void insert(Handle handle, Map<Long, List<Reservation>> lanes) {
    int rows = lanes.values().stream().mapToInt(List::size).sum();
    if (rows == 0) {
      return;
    }
    try {
      CopyIn copy = handle.getConnection().unwrap(PGConnection.class).getCopyAPI().copyIn(COPY);
      Packer out = new Packer(Math.min(rows * 256, CHUNK_BYTES + 4096));
      out.bytes(SIGNATURE).i32(0).i32(0);
      for (Map.Entry<Long, List<Reservation>> lane : lanes.entrySet()) {
        // In the order of the primary key, whose pages are then visited once each.
        for (Reservation reservation : BY_BUYER.sortedCopy(lane.getValue())) {
          row(out, lane.getKey(), reservation);
          if (out.size() >= CHUNK_BYTES) {
            send(copy, out);
          }
        }
      }
      send(copy, out.u16(NULL));
      Columns.expect(copy.endCopy(), rows, "reservations");
    } catch (SQLException e) {
      throw new ConnectionException(e);
    }
  }

  static void update(Handle handle, Map<Long, List<Reservation>> lanes) {
    List<Reservation> rows = new ArrayList<>();
    List<Long> laneOfRow = new ArrayList<>();
    lanes.forEach(
        (lane, changed) -> {
          rows.addAll(changed);
          laneOfRow.addAll(Collections.nCopies(changed.size(), lane));
        });
    if (rows.isEmpty()) {
      return;
    }
    int updated =
        handle
            .createUpdate(
                """
                update reservations r set status = c.status, version = c.version,
                  expires_at = at_millis(c.expires), confirmed_at = at_millis(c.confirmed),
                  ended_at = at_millis(c.ended), payment_reference = c.payment
                from unnest(:lanes, :buyers, :keys, :statuses, :versions, :expires, :confirmed,
                            :ended, :payments)
                  c (lane, buyer, key, status, version, expires, confirmed, ended, payment)
                where (r.lane, r.buyer_hash, r.key_hash) = (c.lane, c.buyer, c.key)
                  and r.version < c.version
                """)
            .bind("lanes", Columns.longs(laneOfRow))
            .bind("buyers", Columns.longs(rows, row -> row.id().buyer()))
            .bind("keys", Columns.longs(rows, row -> row.id().key()))
            .bind("statuses", Columns.texts(rows, row -> row.status().wire()))
            .bind("versions", Columns.ints(rows, Reservation::version))
            .bind("expires", Columns.longs(rows, Reservation::expiresAt))
            .bind("confirmed", Columns.longs(rows, Reservation::confirmedAt))
            .bind("ended", Columns.longs(rows, Reservation::endedAt))
            .bind("payments", Columns.texts(rows, Reservation::paymentReference))
            .execute();
    Columns.expect(updated, rows.size(), "reservations");
  }

  private static void send(CopyIn copy, Packer out) throws SQLException {
    byte[] chunk = out.toBytes();
    copy.writeToCopy(chunk, 0, chunk.length);
    out.clear();
  }

  private static void row(Packer out, long lane, Reservation reservation) {
    Claim claim = reservation.claim();
    out.u16(FIELDS);
    out.i32(8).i64(lane).i32(8).i64(claim.id().buyer()).i32(8).i64(claim.id().key());
    time(out, claim.queuedAt());
    time(out, reservation.decidedAt());
    time(out, reservation.expiresAt());
    time(out, reservation.confirmedAt());
    time(out, reservation.endedAt());
    out.i32(4).i32(reservation.version()).i32(4).i32(claim.limit()).i32(4).i32(claim.holdSeconds());
    int numbers = 3 * claim.lines().size();
    out.i32(20 + 8 * numbers).i32(1).i32(0).i32(INT4_OID).i32(numbers).i32(1);
    for (Line line : claim.lines()) {
      out.i32(4).i32(line.item()).i32(4).i32(line.quantity()).i32(4).i32(line.limit());
    }
    Code reason = reservation.reason();
    text(out, reservation.status().wire());
    text(out, reason == null ? null : reason.wire());
    text(out, claim.buyer());
    text(out, claim.reference());
    text(out, reservation.paymentReference());
  }

  private static void time(Packer out, long epochMillis) {
    if (epochMillis == 0) {
      out.i32(NULL);
    } else {
      out.i32(8).i64((epochMillis - POSTGRES_EPOCH) * 1000);
    }
  }

  private static void text(Packer out, @Nullable String value) {
    if (value == null) {
      out.i32(NULL);
    } else {
      byte[] utf8 = value.getBytes(UTF_8);
      out.i32(utf8.length).bytes(utf8);
    }
  }
}
