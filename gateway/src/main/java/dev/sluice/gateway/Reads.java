package dev.sluice.gateway;

import dev.sluice.common.model.ReservationId;
import dev.sluice.reserver.Gate;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a lane's records from its gate. */
final class Reads extends Batcher<Reads.Read, Gate.Reading> {
  private final LaneDesk lane;

  /**
   * One thing to read.
   *
   * @param id null for all the buyer's live records
   */
  record Read(
      long buyer, @Nullable ReservationId id, Consumer<Gate.Reading> done, Runnable failed) {}

  Reads(LaneDesk lane, CircuitBreaker breaker) {
    super(lane.desk.loop, breaker);
    this.lane = lane;
  }

  /** Reads for a request, which is answered here if that fails. */
  void add(Exchange exchange, long buyer, @Nullable ReservationId id, Consumer<Gate.Reading> next) {
    if (exchange.admit()) {
      add(
          new Read(
              buyer,
              id,
              reading -> exchange.guard(next, reading),
              () -> exchange.send(Replies.NO_GATE)));
    }
  }

  @Override
  CompletableFuture<Gate.Reading> call(List<Read> batch) {
    Set<ReservationId> ids = new HashSet<>();
    Set<Long> buyers = new HashSet<>();
    for (Read read : batch) {
      if (read.id() == null) {
        buyers.add(read.buyer());
      } else {
        ids.add(read.id());
      }
    }
    return lane.gate.read(lane.terms, ids, buyers);
  }

  @Override
  void done(List<Read> batch, Gate.Reading reading) {
    lane.terms = reading.terms();
    batch.forEach(read -> read.done().accept(reading));
  }

  @Override
  void failed(Read read, boolean nothingHappened) {
    read.failed().run();
  }
}
