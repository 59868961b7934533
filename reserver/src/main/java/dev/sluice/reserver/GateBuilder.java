package dev.sluice.reserver;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Journal;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationFormat;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Stock;
import dev.sluice.common.runtime.Async;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * The gate's side of one rebuild. Every step names the epoch and its own number, so a rival or a
 * builder that was frozen can do no harm: its next step throws {@link Unavailable}.
 */
public final class GateBuilder {
  private static final long HEARTBEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final Gate gate;
  private final byte[] epoch = Packing.token();
  private final Follower follower;
  private CompletableFuture<Answer> lastStep =
      completedFuture(new Answer(List.of(Packing.text("ok"))));
  private long steps;
  private long steppedAt = System.nanoTime();
  private long version;

  private GateBuilder(Gate gate, Journal journal) {
    this.gate = gate;
    this.follower = new Follower(gate, journal, epoch);
  }

  /**
   * Closes the gate and keeps its pending claims. Empty if it has been rebuilt since it was seen.
   */
  public static Optional<GateBuilder> close(Gate gate, Journal journal, Inspection seen) {
    GateBuilder builder = new GateBuilder(gate, journal);
    Answer answer =
        Async.join(
            gate.run(
                Script.CLOSE_GATE,
                Packing.text(seen.epoch()),
                builder.epoch,
                Packing.head(Head.START),
                Packing.text(Async.join(gate.upkeep().process())),
                Longs.toByteArray(0)));
    if (answer.open().is("busy")) {
      return Optional.empty();
    }
    GateScans.each(
        gate.scans()::pending,
        page ->
            builder.adopt(
                Lists.transform(page.found(), one -> Reservation.queued(one.claim())),
                page.unreadable()));
    return Optional.of(builder);
  }

  /** Loads part of a snapshot. It returns while Redis is at work, and the next step waits. */
  public void load(List<Reservation> reservations) {
    step("load", reservations, List.of());
  }

  /** Ends the snapshot with the lane's rules and stock at its head. */
  public void settle(Head head, long parity, Rules rules, List<Stock> stock) {
    List<Entry.StockChange> items =
        IntStream.range(0, stock.size())
            .mapToObj(item -> new Entry.StockChange(item, Stock.NONE, stock.get(item)))
            .toList();
    Async.join(lastStep).open();
    Entry whole =
        new Entry(gate.lane(), head, 0, 0, Entry.Cause.REPAIR, "", parity, rules, items, List.of());
    version = follower.insist(Head.START, whole, this::heartbeat);
  }

  /** Shows rivals that this rebuild is alive. Call it often while waiting. */
  public void heartbeat() {
    if (System.nanoTime() - steppedAt > HEARTBEAT_NANOS) {
      load(List.of());
    }
  }

  /**
   * Catches up on the journal and opens the gate.
   *
   * @param first whether it has never been open, so that no lease on it can be running
   */
  public void open(boolean first) {
    follower.catchUp(version, this::heartbeat);
    step(first ? "first" : "open", List.of(), List.of());
    Async.join(lastStep).open();
  }

  private void adopt(List<Reservation> claims, List<byte[]> unreadable) {
    step("load", claims, unreadable);
  }

  private void step(String action, List<Reservation> reservations, List<byte[]> forget) {
    List<byte[]> arguments =
        new ArrayList<>(
            List.of(
                epoch,
                Packing.text(++steps),
                Packing.text(action),
                ReservationFormat.writeAll(reservations)));
    arguments.addAll(forget);
    Async.join(lastStep).open();
    lastStep = gate.run(Script.BUILD_GATE, arguments.toArray(byte[][]::new));
    steppedAt = System.nanoTime();
  }
}
