package dev.sluice.reserver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Preconditions;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Hashes;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationFormat;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Status;
import dev.sluice.common.model.Unpacker;
import dev.sluice.common.runtime.Async;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads a gate's large keys a piece at a time. A scan may show an entry twice. */
public final class GateScans {
  /** Where every scan starts, and what a finished one gives as its next place. */
  public static final String START = "0";

  private static final int PAGE = 1_000;
  private static final int TIME_BYTES = 6;
  private static final int PIECE_BYTES = 1 << 20;
  private static final byte[] SENTINEL = Packing.text("-");

  private final Gate gate;

  /**
   * A piece of a scan.
   *
   * @param unreadable the fields whose content Sluice did not write
   */
  public record Page<T>(List<T> found, List<byte[]> unreadable, String next) {
    public boolean last() {
      return next.equals(START);
    }
  }

  /** A claim that the ledger has not decided, and when it was made, by the gate's clock. */
  public record Pending(Claim claim, long since) {}

  GateScans(Gate gate) {
    this.gate = gate;
  }

  /** Visits a whole scan, waiting for each piece. */
  public static <T> void each(
      Function<String, CompletableFuture<Page<T>>> scan, Consumer<Page<T>> visitor) {
    String place = START;
    do {
      Page<T> page = Async.join(scan.apply(place));
      visitor.accept(page);
      place = page.next();
    } while (!place.equals(START));
  }

  public CompletableFuture<Page<Pending>> pending(String place) {
    return scan(
        Gate.Key.PENDING,
        place,
        (field, value) -> {
          Unpacker in = new Unpacker(value);
          long since = (long) in.u16() << 32 | Integer.toUnsignedLong(in.i32());
          List<Reservation> queued =
              records(field, Arrays.copyOfRange(value, TIME_BYTES, value.length));
          Preconditions.checkArgument(
              queued.size() == 1 && queued.get(0).status() == Status.QUEUED);
          return List.of(new Pending(queued.get(0).claim(), since));
        });
  }

  public CompletableFuture<Boolean> anyPending(Collection<ReservationId> ids) {
    byte[][] fields = ids.stream().map(id -> Packing.ids(List.of(id))).toArray(byte[][]::new);
    return gate.redis()
        .call(redis -> redis.hmget(gate.key(Gate.Key.PENDING), fields))
        .thenApply(found -> found.stream().anyMatch(field -> field.hasValue()));
  }

  public CompletableFuture<Page<Reservation>> records(String place) {
    return scan(
        Gate.Key.RECORDS,
        place,
        (field, value) -> {
          List<Reservation> records = records(field, value);
          boolean shelf = field.length == Long.BYTES;
          Preconditions.checkArgument(
              records.stream().allMatch(one -> one.status().live() == shelf));
          Preconditions.checkArgument(
              records.size() < 2
                  || records.stream().map(Reservation::id).distinct().count() == records.size());
          return records;
        });
  }

  /** The allow list's hashes, in buckets. */
  public CompletableFuture<Page<long[]>> allowList(String place) {
    return scan(
        Gate.Key.ALLOW,
        place,
        (field, value) -> field.length == 2 ? List.of(Hashes.unpack(value)) : List.of());
  }

  /** Which allow list the gate holds. A scan is whole if this is the same before and after it. */
  public CompletableFuture<ListSize> listSize() {
    byte[] key = gate.key(Gate.Key.ALLOW);
    return gate.redis()
        .call(redis -> redis.hmget(key, Packing.text("list"), Packing.text("size")))
        .thenCombine(
            gate.redis().call(redis -> redis.hget(gate.key(Gate.Key.META), Packing.text("epoch"))),
            (found, epoch) ->
                new ListSize(
                    new String(requireNonNullElse(epoch, Packing.NONE), ISO_8859_1),
                    Longs.fromByteArray(found.get(0).getValue()),
                    found.get(1).map(Ints::fromByteArray).getValueOrElse(0)));
  }

  /** An allow list's id and length, in one build of the gate. */
  public record ListSize(String epoch, long id, int buyers) {}

  /** The hashes of all buyers who have a record. It waits for each piece. */
  public long[] buyers() {
    List<long[]> pieces = new ArrayList<>();
    for (long from = SENTINEL.length; ; from += PIECE_BYTES) {
      long start = from;
      byte[] piece =
          Async.join(
              gate.redis()
                  .call(
                      redis ->
                          redis.getrange(
                              gate.key(Gate.Key.BUYERS), start, start + PIECE_BYTES - 1)));
      pieces.add(Hashes.unpack(piece));
      if (piece.length < PIECE_BYTES) {
        return Longs.concat(pieces.toArray(long[][]::new));
      }
    }
  }

  private <T> CompletableFuture<Page<T>> scan(
      Gate.Key key, String place, BiFunction<byte[], byte[], List<T>> reader) {
    ScanCursor cursor = ScanCursor.of(place);
    return gate.redis()
        .call(redis -> redis.hscan(gate.key(key), cursor, ScanArgs.Builder.limit(PAGE)))
        .thenApply(
            scanned -> {
              Page<T> page = new Page<>(new ArrayList<>(), new ArrayList<>(), scanned.getCursor());
              scanned
                  .getMap()
                  .forEach(
                      (field, value) -> {
                        try {
                          if (!Arrays.equals(field, SENTINEL)) {
                            page.found().addAll(reader.apply(field, value));
                          }
                        } catch (RuntimeException e) {
                          page.unreadable().add(field);
                        }
                      });
              return page;
            });
  }

  /** Records whose ids must start with the name of the field that holds them. */
  private static List<Reservation> records(byte[] field, byte[] packed) {
    List<Reservation> records = ReservationFormat.readAll(packed);
    ByteBuffer name = ByteBuffer.wrap(field);
    for (Reservation one : records) {
      Preconditions.checkArgument(
          one.id().buyer() == name.getLong(0)
              && (field.length == Long.BYTES || one.id().key() == name.getLong(Long.BYTES)));
    }
    return records;
  }
}
