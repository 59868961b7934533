package dev.sluice.common.queue;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Preconditions;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Line;
import dev.sluice.common.model.Names;
import dev.sluice.common.model.Packer;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationFormat;
import dev.sluice.common.model.Unpacker;
import dev.sluice.common.runtime.Async;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A record of the commands topic: the commands that reached one lane together.
 *
 * <pre>
 * "SL" | u8 format | i64 lane | (u8 kind | actor | claim | extras)... | i32 CRC-32C
 * </pre>
 *
 * <p>The first three bytes and the checksum are the same in every format. That is how a worker
 * tells a newer record, which it waits on, from garbage, which it sets aside.
 */
public final class CommandFormat {
  /** The lane of a record that only tests the way to Kafka. Workers skip it. */
  public static final long NO_LANE = 0;

  private static final int MAGIC = 0x534C;
  private static final int FORMAT = 1;

  private CommandFormat() {}

  /** What a record's bytes turned out to be. */
  public sealed interface Decoded {}

  /** Commands for one lane, in order. */
  public record Commands(long lane, List<Command> commands) implements Decoded {}

  /** A sound record from a later release. */
  public record Newer(int format) implements Decoded {}

  /** Bytes that no release wrote. */
  public record Garbage(String reason) implements Decoded {}

  public static byte[] encode(long lane, List<Command> commands) {
    Packer out = new Packer(16 + commands.size() * ReservationFormat.USUAL_BYTES);
    out.u16(MAGIC).u8(FORMAT).i64(lane);
    String actor = null;
    for (Command command : commands) {
      // No actor means the same as in the command before.
      out.u8(command.kind().tag()).text(command.actor().equals(actor) ? null : command.actor());
      actor = command.actor();
      ReservationFormat.write(out, Reservation.queued(command.claim()));
      switch (command.kind()) {
        case CONFIRM -> out.text(command.paymentReference());
        case EXTEND -> out.varint(command.until());
        default -> {}
      }
    }
    byte[] bytes = out.i32(0).toBytes();
    return ByteBuffer.wrap(bytes).putInt(bytes.length - 4, checksum(bytes)).array();
  }

  public static Decoded decode(byte @Nullable [] bytes) {
    if (bytes == null || bytes.length < 7 || ByteBuffer.wrap(bytes).getShort() != MAGIC) {
      return new Garbage("not a Sluice command record");
    }
    if (ByteBuffer.wrap(bytes).getInt(bytes.length - 4) != checksum(bytes)) {
      return new Garbage("the checksum is wrong");
    }
    Unpacker in = new Unpacker(bytes, 2, bytes.length - 4);
    int format = in.u8();
    if (format > FORMAT) {
      return new Newer(format);
    }
    try {
      Preconditions.checkArgument(format == FORMAT, "there is no format 0");
      return new Commands(in.i64(), readCommands(in));
    } catch (RuntimeException e) {
      return new Garbage("a command is malformed: " + Async.describe(e));
    }
  }

  private static List<Command> readCommands(Unpacker in) {
    List<Command> commands = new ArrayList<>();
    String actor = null;
    while (in.hasMore()) {
      Command.Kind kind = Command.Kind.ofTag(in.u8());
      actor =
          requireNonNullElse(
              checked("actor", in.optionalText()), requireNonNullElse(actor, "unknown"));
      Claim claim = checked(ReservationFormat.read(in).claim());
      long until = kind == Command.Kind.EXTEND ? checked(in.varint()) : 0;
      String payment =
          kind == Command.Kind.CONFIRM ? checked("payment_reference", in.optionalText()) : null;
      commands.add(new Command(kind, claim, actor, until, payment));
    }
    return commands;
  }

  /** Refuses all that PostgreSQL would, since there one bad value fails the whole batch. */
  private static Claim checked(Claim claim) {
    checked("buyer", claim.buyer());
    checked("reference", claim.reference());
    checked(claim.queuedAt());
    List<Line> lines = claim.lines();
    Preconditions.checkArgument(!lines.isEmpty() && lines.size() <= Bounds.LINES, "lines");
    Preconditions.checkArgument(
        claim.holdSeconds() >= 0 && claim.holdSeconds() <= Bounds.HOLD_SECONDS, "hold");
    Preconditions.checkArgument(claim.limit() <= Bounds.UNITS_PER_BUYER, "limit");
    for (int i = 0; i < lines.size(); i++) {
      Preconditions.checkArgument(lines.get(i).quantity() > 0, "quantity");
      for (int j = 0; j < i; j++) {
        Preconditions.checkArgument(lines.get(i).item() != lines.get(j).item(), "item twice");
      }
    }
    return claim;
  }

  @CanIgnoreReturnValue
  private static @Nullable String checked(String field, @Nullable String value) {
    return value == null ? null : Names.check(field, value);
  }

  @CanIgnoreReturnValue
  private static long checked(long time) {
    Preconditions.checkArgument(time > 0 && time < 1L << 47, "time");
    return time;
  }

  private static int checksum(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, bytes.length - 4);
    return (int) crc.getValue();
  }
}
