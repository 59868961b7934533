package dev.sluice.reconciler;

import static dev.sluice.reconciler.Rig.STORES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Position;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.Status;
import dev.sluice.common.model.Stock;
import dev.sluice.common.queue.CommandFormat;
import dev.sluice.common.queue.Outlet;
import dev.sluice.common.runtime.Async;
import dev.sluice.ledger.Audits;
import dev.sluice.ledger.Ledger;
import dev.sluice.ledger.Positions;
import dev.sluice.reserver.GateBuilder;
import dev.sluice.reserver.Inspection;
import dev.sluice.reserver.Totals;
import dev.sluice.reserver.Unavailable;
import dev.sluice.reserver.Verdict;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class RebuildTest {
  @Test
  void aRebuildKeepsDeadReservationsAndUndecidedClaimsAndDropsDecidedOnes() {
    Rig rig = new Rig(10);
    Claim held = rig.held("held");
    Claim dead = rig.held("dead");
    Claim decided = rig.claim("decided");
    Claim undecided = rig.claim("undecided");
    rig.atGate(decided, undecided);
    rig.decide(Command.Kind.CANCEL, dead);
    rig.decide(Command.Kind.RESERVE, decided);
    Rig.redis("DEL", rig.key("records"));

    Rig.rebuild().ensureOpen(rig.lane);

    assertThat(List.of(held, dead, decided, undecided))
        .extracting(claim -> rig.record(claim).status())
        .containsExactly(Status.HELD, Status.CANCELLED, Status.HELD, Status.QUEUED);
    assertThat(rig.totals()).returns(1L, Totals::claims).returns(7L, totals -> totals.free(0));
    assertThat(rig.atGate(dead, rig.claim("held", "again", 1)))
        .containsExactly(Verdict.REPLAY, Verdict.LIMIT_REACHED);
    assertThat(rig.audit(true).findings()).isEmpty();
  }

  @Test
  void aBuilderThatWasOvertakenCanDoNothing() {
    Rig rig = new Rig(5);
    Claim held = rig.held("x");
    Inspection open = rig.inspect();
    GateBuilder stale = GateBuilder.close(rig.gate, STORES.journal(), open).orElseThrow();
    assertThat(GateBuilder.close(rig.gate, STORES.journal(), open))
        .as("a rival who looked earlier")
        .isEmpty();

    assertThat(Rig.rebuild().run(rig.lane, rig.inspect(), "test")).isTrue();

    Claim ghost = rig.claim("ghost");
    assertThatThrownBy(
            () -> {
              stale.load(List.of(Reservation.granted(ghost, 5)));
              stale.open(false);
            })
        .isInstanceOf(Unavailable.class);
    assertThat(rig.record(ghost)).isNull();
    assertThat(rig.record(held).status())
        .as("loaded afresh over the half-built gate")
        .isEqualTo(Status.HELD);
  }

  @Test
  void aRebuildThatLostAStepDoesNotOpen() {
    Rig rig = new Rig(5);
    GateBuilder builder =
        GateBuilder.close(rig.gate, STORES.journal(), rig.inspect()).orElseThrow();
    builder.settle(
        STORES.ledger().liveLane(rig.lane).orElseThrow().head(),
        0,
        rig.rules(),
        List.of(new Stock(5, 0, 0)));
    Rig.redis("HINCRBY", rig.key("meta"), "step", "-1");
    assertThatThrownBy(() -> builder.open(false)).isInstanceOf(Unavailable.class);
    assertThat(rig.inspect().open()).isFalse();
  }

  @Test
  void aGateStaysClosedUntilTheLedgerHasReadWhatWasLoggedBeforeItClosed() {
    Rig rig = new Rig(1);
    Claim lost = rig.claim("x");
    List<Command> reserve = List.of(Command.of(Command.Kind.RESERVE, lost, "test"));
    try (Outlet outlet = new Outlet(STORES.kafka())) {
      outlet.send(
          new ProducerRecord<>(
              STORES.kafka().commands(), 0, null, CommandFormat.encode(rig.lane, reserve)));
      outlet.flush();
    }
    Rig.redis("DEL", rig.key("meta"), rig.key("pending"));
    try {
      assertThatThrownBy(() -> new Rebuild(STORES, Duration.ofMillis(300)).ensureOpen(rig.lane))
          .hasMessageContaining("no worker has read");
      assertThat(rig.inspect().open()).isFalse();
    } finally {
      Position from = new Positions(STORES.database()).progress().positions().get(0);
      STORES
          .ledger()
          .decide(
              List.of(new Positions.Move(from, from.advance(from.offset() + 1, -1))),
              List.of(new Ledger.Parcel<>("record", rig.lane, reserve)),
              none -> {});
    }
    Rig.rebuild().run(rig.lane, rig.inspect(), "test");
    assertThat(rig.atGate(rig.claim("y"), lost)).containsExactly(Verdict.SOLD_OUT, Verdict.REPLAY);
  }

  @Test
  void aRebuiltGateAdmitsNobodyUntilAnyLeaseOnTheOldOneHasEnded() {
    Rig rig = new Rig(1);
    long before = rig.totals().now();
    Rig.redis("DEL", rig.key("meta"));
    Rig.rebuild().ensureOpen(rig.lane);
    assertThat(GateRulesTest.admittedAt(rig, rig.claim("x"))).isGreaterThanOrEqualTo(before + 250);
  }

  @Test
  void theWatchPausesASaleWhoseGateHasTheRightVersionButAnotherStamp() {
    Rig rig = new Rig(5);
    Entry real = rig.decide(Command.Kind.RESERVE, rig.claim("x")).get(0);
    Head other = new Head(real.head().version(), real.head().stamp() + 1);
    Async.join(
        STORES
            .follower(rig.lane)
            .push(
                new Entry(
                    rig.lane,
                    other,
                    real.previousStamp(),
                    0,
                    real.cause(),
                    "test",
                    0,
                    null,
                    List.of(),
                    List.of())));
    assertThat(rig.inspect()).returns(true, Inspection::open).returns(other, Inspection::head);

    try (Repairs repairs = new Repairs()) {
      new Watch(STORES, Rig.rebuild(), repairs).pass(true);
      await().ignoreExceptions().until(() -> rig.totals().free(0) == 4);
    }
    assertThat(rig.totals().terms().rules().paused()).isTrue();
    assertThat(new Audits(STORES.database()).before(Long.MAX_VALUE, 1_000))
        .anyMatch(
            report ->
                report.path("kind").asText().equals("alarm")
                    && report.toString().contains('"' + rig.sale.id() + '"'));
  }
}
