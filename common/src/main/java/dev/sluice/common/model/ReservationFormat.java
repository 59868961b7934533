package dev.sluice.common.model;

import com.google.common.base.Preconditions;
import java.util.ArrayList;
import java.util.List;

/**
 * A reservation as it is packed in gates, commands and journal entries. The container carries the
 * format's version. The gate's scripts read the fixed part, up to the end of the lines:
 *
 * <pre>
 * u16 size | 16 id | u8 status | u8 lines | u16 limit | (u16 item, u16 quantity, u16 limit)...
 * </pre>
 */
public final class ReservationFormat {
  /** A fair guess at one reservation's size. */
  public static final int USUAL_BYTES = 72;

  /** Stored by position. */
  private static final List<Code> REASONS =
      List.of(Code.LIMIT_REACHED, Code.SOLD_OUT, Code.INSUFFICIENT_STOCK, Code.ENDED);

  private ReservationFormat() {}

  public static void write(Packer out, Reservation reservation) {
    Claim claim = reservation.claim();
    int start = out.size();
    out.u16(0).i64(claim.id().buyer()).i64(claim.id().key());
    out.u8(reservation.status().tag).u8(claim.lines().size()).u16(claim.limit());
    for (Line line : claim.lines()) {
      out.u16(line.item()).u16(line.quantity()).u16(line.limit());
    }
    out.text(claim.buyer()).text(claim.reference());
    out.varint(claim.holdSeconds()).varint(claim.queuedAt());
    if (reservation.status() != Status.QUEUED) {
      Code reason = reservation.reason();
      out.varint(reservation.version()).u8(reason == null ? 0 : REASONS.indexOf(reason) + 1);
      writeTime(out, reservation.decidedAt(), claim);
      writeTime(out, reservation.expiresAt(), claim);
      writeTime(out, reservation.confirmedAt(), claim);
      writeTime(out, reservation.endedAt(), claim);
      out.text(reservation.paymentReference());
    }
    out.closeU16(start);
  }

  /** Packs reservations back to back. */
  public static byte[] writeAll(List<Reservation> reservations) {
    Packer out = new Packer(reservations.size() * USUAL_BYTES);
    reservations.forEach(reservation -> write(out, reservation));
    return out.toBytes();
  }

  public static Reservation read(Unpacker in) {
    int end = in.position() + in.u16();
    Reservation reservation = readFields(in);
    Preconditions.checkArgument(in.position() == end, "a reservation has the wrong size");
    return reservation;
  }

  /** Reads reservations that are packed back to back. */
  public static List<Reservation> readAll(byte[] bytes) {
    List<Reservation> all = new ArrayList<>(1);
    for (Unpacker in = new Unpacker(bytes); in.hasMore(); ) {
      all.add(read(in));
    }
    return all;
  }

  private static Reservation readFields(Unpacker in) {
    ReservationId id = new ReservationId(in.i64(), in.i64());
    Status status = Status.ofTag(in.u8());
    Line[] lines = new Line[in.u8()];
    int limit = in.u16();
    for (int i = 0; i < lines.length; i++) {
      lines[i] = new Line(in.u16(), in.u16(), in.u16());
    }
    Claim claim =
        new Claim(id, in.text(), List.of(lines), in.optionalText(), limit, in.count(), in.varint());
    if (status == Status.QUEUED) {
      return Reservation.queued(claim);
    }
    int version = in.count();
    int reason = in.u8();
    return new Reservation(
        claim,
        status,
        version,
        reason == 0 ? null : REASONS.get(reason - 1),
        readTime(in, claim),
        readTime(in, claim),
        readTime(in, claim),
        readTime(in, claim),
        in.optionalText());
  }

  /** 0 for none, else one more than the zigzag of the distance from the claim's time. */
  private static void writeTime(Packer out, long time, Claim claim) {
    long delta = time - claim.queuedAt();
    out.varint(time == 0 ? 0 : ((delta << 1) ^ (delta >> 63)) + 1);
  }

  private static long readTime(Unpacker in, Claim claim) {
    long zigzag = in.varint() - 1;
    return zigzag == -1 ? 0 : claim.queuedAt() + ((zigzag >>> 1) ^ -(zigzag & 1));
  }
}
