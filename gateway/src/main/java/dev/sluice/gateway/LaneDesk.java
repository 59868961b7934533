package dev.sluice.gateway;

import dev.sluice.common.model.Lane;
import dev.sluice.reserver.Gate;
import dev.sluice.reserver.Terms;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What one event loop keeps for one lane. */
final class LaneDesk {
  private static final CircuitBreakerConfig BREAKER =
      CircuitBreakerConfig.custom()
          .slidingWindowSize(2)
          .minimumNumberOfCalls(1)
          .failureRateThreshold(50)
          .waitDurationInOpenState(Duration.ofMillis(250))
          .permittedNumberOfCallsInHalfOpenState(1)
          .build();

  final SaleDesk desk;
  final Lane lane;
  final Gate gate;
  final Lease lease;
  final Claims claims;
  final Reads reads;
  final Sends sends;
  final Waiters waiters;
  final Parking parking;

  /** The rules as the gate last gave them. Every call checks that they still hold. */
  @Nullable Terms terms;

  LaneDesk(SaleDesk desk, Lane lane) {
    this.desk = desk;
    this.lane = lane;
    gate = desk.loop.services.redis().gate(lane.id());
    // Each lane has its own, so that one silent Cluster node shuts only its own lanes.
    CircuitBreaker breaker = CircuitBreaker.of("gate", BREAKER);
    lease = new Lease(this);
    claims = new Claims(this, breaker);
    reads = new Reads(this, breaker);
    sends = new Sends(desk.loop, lane);
    waiters = new Waiters(this);
    parking = new Parking(this);
  }
}
