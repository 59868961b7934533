package dev.sluice.reserver;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Hashes;
import dev.sluice.common.model.Packer;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationFormat;
import dev.sluice.common.model.ReservationId;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One lane's state in Redis, as buyers meet it. Every call but {@link #version} fails with {@link
 * Unavailable} while the gate is closed.
 */
public final class Gate {
  /** The most claims, or ids, in one call. */
  public static final int BATCH = 256;

  private final Redis redis;
  private final long lane;
  private final byte[][] keys;

  /** The gate's keys, in the order in which scripts take them. */
  enum Key {
    META,
    RECORDS,
    PENDING,
    BUYERS,
    ALLOW,
    STAGED
  }

  /** What came of a batch of claims. */
  public sealed interface Claimed {}

  /** The claims were made on other rules than these, and none was looked at. */
  public record Stale(Terms terms) implements Claimed {}

  /**
   * A verdict for each claim.
   *
   * @param records those that were replayed, and the live ones of buyers who met a limit
   */
  public record Judged(List<Verdict> verdicts, Records records, long version) implements Claimed {}

  /**
   * Records as of one version.
   *
   * @param now the gate's clock
   */
  public record Reading(long version, long now, Records records, Terms terms) {}

  /**
   * A promise to admit nobody or, if the refusal is {@code NOT_ELIGIBLE}, nobody off the list.
   *
   * @param refusal null if the gate promises nothing
   * @param buyers the next piece of the list of buyers who have a record
   * @param buyersInAll the length of that list
   */
  @SuppressWarnings("ArrayRecordComponent") // Passed on once and never compared.
  public record Lease(
      @Nullable Verdict refusal,
      long millis,
      Terms terms,
      String epoch,
      long[] buyers,
      long buyersInAll) {}

  Gate(Redis redis, long lane) {
    this.redis = redis;
    this.lane = lane;
    keys =
        Arrays.stream(Key.values())
            .map(key -> redis.key(lane, key.name().toLowerCase(Locale.ROOT)))
            .toArray(byte[][]::new);
  }

  public long lane() {
    return lane;
  }

  /**
   * Judges the claims in order.
   *
   * @param admit false to answer replays and refusals, but make no new claim
   */
  public CompletableFuture<Claimed> claim(
      @Nullable Terms terms, boolean admit, List<Claim> claims) {
    byte[] packed = ReservationFormat.writeAll(Lists.transform(claims, Reservation::queued));
    BitSet asked = new BitSet();
    claims.forEach(claim -> claim.lines().forEach(line -> asked.set(line.item())));
    Packer items = new Packer(2 * asked.cardinality());
    asked.stream().forEach(items::u16);
    return run(Script.CLAIM_UNITS, Terms.tagOf(terms), Packing.flag(admit), packed, items.toBytes())
        .thenApply(
            answer -> {
              if (answer.open().is("stale")) {
                return new Stale(Terms.unpack(answer.bytes(1)));
              }
              List<Verdict> verdicts = Lists.transform(Bytes.asList(answer.bytes(1)), Verdict::of);
              return new Judged(verdicts, Records.unpack(answer.bytes(2)), answer.number(3));
            });
  }

  /** The records with these ids, and the live records of these buyers. */
  public CompletableFuture<Reading> read(
      @Nullable Terms terms, Collection<ReservationId> ids, Collection<Long> buyers) {
    return read(terms, ids, buyers, false);
  }

  /** The version, cheaply and with no checks: only a hint that a {@link #read} is worth making. */
  public CompletableFuture<Long> version() {
    return redis
        .call(commands -> commands.hget(key(Key.META), Packing.text("head")))
        .thenApply(
            head -> head == null || head.length < Long.BYTES ? -1 : Longs.fromByteArray(head));
  }

  public CompletableFuture<Totals> totals() {
    return run(Script.READ_TOTALS, Packing.flag(false)).thenApply(Totals::unpack);
  }

  /**
   * Asks for a lease, and for the buyers after those that the caller knows.
   *
   * @param allGone whether every other lane of the sale is empty
   */
  public CompletableFuture<Lease> lease(boolean allGone, String epoch, long knownBuyers) {
    return run(
            Script.GRANT_LEASE,
            Packing.flag(allGone),
            Packing.text(epoch),
            Packing.text(knownBuyers))
        .thenApply(
            answer ->
                new Lease(
                    answer.open().bytes(1).length == 0 ? null : Verdict.of(answer.bytes(1)[0]),
                    answer.number(2),
                    Terms.unpack(answer.bytes(3)),
                    answer.text(4),
                    Hashes.unpack(answer.bytes(5)),
                    answer.number(6)));
  }

  public GateScans scans() {
    return new GateScans(this);
  }

  public GateUpkeep upkeep() {
    return new GateUpkeep(this);
  }

  CompletableFuture<Reading> read(
      @Nullable Terms terms,
      Collection<ReservationId> ids,
      Collection<Long> buyers,
      boolean strict) {

    byte[] hashes = Hashes.pack(Longs.toArray(buyers), 0, buyers.size());
    return run(
            Script.READ_RECORDS, Terms.tagOf(terms), Packing.ids(ids), hashes, Packing.flag(strict))
        .thenApply(
            answer ->
                new Reading(
                    answer.open().number(1),
                    answer.number(2),
                    Records.unpack(answer.bytes(3)),
                    answer.bytes(4).length == 0
                        ? requireNonNull(terms)
                        : Terms.unpack(answer.bytes(4))));
  }

  CompletableFuture<Answer> run(Script script, byte[]... arguments) {
    return redis.run(script, keys, arguments);
  }

  Redis redis() {
    return redis;
  }

  @SuppressWarnings("EnumOrdinal") // The array is made from the enum's values.
  byte[] key(Key key) {
    return keys[key.ordinal()];
  }
}
