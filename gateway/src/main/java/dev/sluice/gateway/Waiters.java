package dev.sluice.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.Status;
import dev.sluice.reserver.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Requests that wait for the ledger to change a reservation. While there are any, the gate's
 * version is polled, and their records are read together when it moves.
 */
final class Waiters {
  private static final int QUICKEST_POLL_MILLIS = 1;
  private static final int SLOWEST_IDLE_POLL_MILLIS = 10;
  private static final int WAITERS_PER_MILLI = 512;

  private final LaneDesk lane;
  private final List<Waiter> waiting = new ArrayList<>();
  private boolean ticking;
  private boolean polling;
  private int idlePolls;

  private final class Waiter {
    final Exchange exchange;
    final Predicate<Reservation> settled;
    final long deadline;
    final Consumer<Reservation> next;
    boolean optional;
    Reservation last;
    long version;
    boolean reading;
    boolean over;

    Waiter(
        Exchange exchange,
        Reservation last,
        long version,
        long deadline,
        Predicate<Reservation> settled,
        Consumer<Reservation> next) {
      this.exchange = exchange;
      this.last = last;
      this.version = version;
      this.deadline = deadline;
      this.settled = settled;
      this.next = next;
    }

    void read() {
      reading = true;
      lane.reads.add(
          new Reads.Read(last.id().buyer(), last.id(), this::saw, () -> reading = false));
    }

    void saw(Gate.Reading found) {
      reading = false;
      version = found.version();
      last = requireNonNullElse(found.records().get(last.id()), last);
      if (settled.test(last)) {
        finish();
      }
    }

    void finish() {
      if (!over) {
        over = true;
        exchange.guard(next, last);
      }
    }
  }

  Waiters(LaneDesk lane) {
    this.lane = lane;
  }

  /**
   * Waits for a verdict because the client prefers to. A gateway that is stopping cuts it short.
   */
  void verdict(
      Exchange exchange,
      Reservation queued,
      long version,
      long deadline,
      Consumer<Reservation> next) {
    Waiter waiter =
        new Waiter(exchange, queued, version, deadline, now -> now.status() != Status.QUEUED, next);
    waiter.optional = true;
    add(waiter);
  }

  /**
   * Goes on with the reservation once it is settled, or as it stands at the deadline.
   *
   * @param version the gate's when the reservation was read
   */
  void outcome(
      Exchange exchange,
      Reservation seen,
      long version,
      long deadline,
      Predicate<Reservation> settled,
      Consumer<Reservation> next) {
    add(new Waiter(exchange, seen, version, deadline, settled, next));
  }

  private void add(Waiter waiter) {
    waiting.add(waiter);
    idlePolls = 0;
    if (!ticking) {
      ticking = true;
      lane.desk.loop.after(QUICKEST_POLL_MILLIS, this::tick);
    }
  }

  private void tick() {
    EventLoop loop = lane.desk.loop;
    long now = System.nanoTime();
    for (Waiter waiter : waiting) {
      if (now - waiter.deadline >= 0
          || waiter.exchange.abandoned()
          || (waiter.optional && loop.draining())) {
        waiter.finish();
      }
    }
    waiting.removeIf(waiter -> waiter.over);
    ticking = !waiting.isEmpty();
    if (!ticking) {
      return;
    }
    if (!polling) {
      polling = true;
      loop.when(lane.gate.version(), this::moved, failure -> polling = false);
    }
    int idle = Math.min(idlePolls++ / 4, SLOWEST_IDLE_POLL_MILLIS);
    loop.after(QUICKEST_POLL_MILLIS + idle + waiting.size() / WAITERS_PER_MILLI, this::tick);
  }

  private void moved(long version) {
    polling = false;
    for (Waiter waiter : waiting) {
      if (waiter.version != version && version >= 0 && !waiter.reading && !waiter.over) {
        waiter.read();
      }
    }
  }
}
