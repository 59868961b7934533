package dev.sluice.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.rehearse.Rehearsal;
import dev.sluice.cli.rehearse.crowd.Crowd;
import dev.sluice.cli.rehearse.crowd.Habits;
import dev.sluice.cli.rehearse.crowd.Tally;
import dev.sluice.common.runtime.Loop;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The main faults in short, and a rolling restart, with each role in processes of its own. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class FaultsTest {
  private static Rig rig;

  @BeforeAll
  static void start() {
    rig =
        new Rig(Topology.SINGLE, Rig.QUICK_START)
            .with(Part.ROLES)
            .with(List.of(Part.GATEWAY))
            .boot();
  }

  @AfterAll
  static void stop() {
    rig.close();
  }

  @Test
  void faultsThatLoseNoDataBreakNoGuarantee() {
    Round round =
        Round.quick(
            List.of(
                "gateway killed",
                "PostgreSQL: a commit's connection reset",
                "reconciler killed during a transfer"),
            List.of(
                "link from gateway to Kafka cut with a reset",
                "worker killed",
                "PostgreSQL crashed",
                "Redis restarted"));
    assertThat(round.run(rig).violations()).isEmpty();
  }

  @Test
  void whatRedisLosesIsRebuiltFromTheLedger() {
    Round round =
        Round.quick(
            List.of("Redis restarted from an old snapshot"),
            List.of("reconciler frozen during a rebuild"));
    assertThat(round.run(rig).violations()).isEmpty();
  }

  @Test
  void scalingWorkersAndRestartingEveryRoleFailsNoPurchase() {
    List<RoleProcess> gateways = rig.processes(Part.GATEWAY);
    Set<RoleProcess> ready = new CopyOnWriteArraySet<>(gateways);
    Runnable probe =
        () ->
            gateways.forEach(
                gateway -> {
                  if (gateway.ready()) {
                    ready.add(gateway);
                  } else {
                    ready.remove(gateway);
                  }
                });
    rig.venue().gateways().routeBy(gateway -> ready.contains(gateways.get(gateway)));
    try (Loop unused = Loop.every("Probing readiness", Duration.ofMillis(100), probe).start();
        Rehearsal sale = rig.sale(2, 1_000_000, 2, 4, 1)) {
      Tally tally = sale.crowd().tally();
      sale.crowd().start(new Crowd.Flow(Integer.MAX_VALUE, 200, 5000, new Habits(0.3, 0.1, 0)));

      List<RoleProcess> extra = List.of(rig.add(Part.WORKER), rig.add(Part.WORKER));
      extra.forEach(RoleProcess::start);
      for (RoleProcess worker : extra) {
        Waiting.until(worker + " decides commands", () -> worker.metric("commands_total") > 0);
      }
      for (RoleProcess process : rig.processes()) {
        if (!extra.contains(process)) {
          assertThat(process.stop()).as("the exit status of %s", process).isEqualTo(143);
          process.start();
          process.awaitReady();
          Waiting.until("both gateways take traffic", () -> ready.size() == gateways.size());
        }
      }
      extra.forEach(worker -> assertThat(rig.retire(worker)).isEqualTo(143));
      Waiting.until(
          "one worker has it all", () -> rig.metric("worker_partitions") == Rig.PARTITIONS);
      assertThat(Waiting.rises(100, tally::accepted)).isTrue();

      sale.crowd().stop();
      sale.settle();
      assertThat(rig.violations(sale, sale.evidence(List.of(), Set.of(), false))).isEmpty();
      assertThat(tally.inconclusivePurchases())
          .as("failed purchases among %s", tally.answers())
          .isZero();
    } finally {
      rig.venue().gateways().routeBy(gateway -> true);
    }
  }
}
