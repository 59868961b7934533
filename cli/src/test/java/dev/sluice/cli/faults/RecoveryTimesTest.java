package dev.sluice.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import dev.sluice.cli.rehearse.Rehearsal;
import dev.sluice.cli.rehearse.crowd.Crowd;
import dev.sluice.cli.rehearse.crowd.Habits;
import dev.sluice.cli.rehearse.crowd.Tally;
import dev.sluice.common.runtime.Async;
import dev.sluice.local.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How long repair takes, with each role in a heap of 512 MB. It needs a quiet machine. */
@Tag("measure")
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class RecoveryTimesTest {
  private static final Habits ALL_WALK_AWAY = new Habits(0, 0, 0);
  private static final int HOUR = 3600;
  private static final int AUDITS = 100;

  private final Rig rig = new Rig(Topology.SINGLE, List.of()).direct().with(Part.ROLES);

  @AfterEach
  void closeRig() {
    rig.close();
  }

  /** As fast as the deployment answers. */
  private static Crowd.Flow fullLoad(int purchases) {
    return new Crowd.Flow(purchases, 1_000_000, 256, ALL_WALK_AWAY);
  }

  private static void report(String format, Object... figures) {
    System.out.println("[measure] " + String.format(Locale.ROOT, format, figures));
  }

  @ParameterizedTest
  @CsvSource({"100000,5", "1000000,15"})
  void aFlushedGateSellsAgainInTime(int reservations, int bound) {
    Rehearsal sale = rig.boot().sale(1, 10_000_000, HOUR, 1, 1);
    Tally tally = sale.crowd().tally();
    sale.crowd().start(fullLoad(Integer.MAX_VALUE));
    assertThat(Waiting.within(900, () -> tally.accepted() >= reservations)).isTrue();
    sale.crowd().stop();
    sale.awaitCrowd(answered -> {});
    Async.join(sale.crowd().probe(1, true));
    String records = sale.gates().key(0, "records");
    RedisServer redis = rig.servers().redis(records);
    long before = Long.parseLong(redis.command("HLEN", records));

    Stopwatch clock = Stopwatch.createStarted();
    redis.command("FLUSHALL", "ASYNC");
    long accepted = tally.accepted();
    Async.join(sale.crowd().probe(1, true).orTimeout(2, TimeUnit.MINUTES));
    Duration took = clock.elapsed();

    report(
        "a gate of %,d reservations sold again %s after a flush",
        accepted, Scoreboard.seconds(took));
    assertThat(tally.accepted()).isEqualTo(accepted + 1);
    assertThat(Long.parseLong(redis.command("HLEN", records))).isEqualTo(before + 1);
    assertThat(rig.metric("rebuilds_total")).isPositive();
    assertThat(took).isLessThan(Duration.ofSeconds(bound));
  }

  @Test
  void aKilledWorkersLanesMoveInTime() {
    Rehearsal sale = rig.with(List.of(Part.WORKER)).boot().sale(1, 10_000_000, HOUR, 4, 1);
    List<RoleProcess> workers = rig.processes(Part.WORKER);
    sale.crowd().start(new Crowd.Flow(Integer.MAX_VALUE, 1000, 10_000, ALL_WALK_AWAY));
    Waiting.until(
        "both workers have lanes",
        () ->
            workers.stream()
                .allMatch(
                    worker ->
                        worker.metric("worker_partitions") == 2
                            && worker.metric("commands_total") > 1000));

    Stopwatch clock = Stopwatch.createStarted();
    assertThat(workers.get(0).kill()).isTrue();
    Async.join(sale.crowd().probe(64, true).orTimeout(2, TimeUnit.MINUTES));
    Duration took = clock.elapsed();

    report(
        "every lane gave verdicts again %s after its worker was killed", Scoreboard.seconds(took));
    assertThat(workers.get(1).metric("worker_partitions")).isEqualTo(Rig.PARTITIONS);
    assertThat(took).isLessThan(Duration.ofSeconds(15));
  }

  /**
   * An audit reads the whole sale, which at full load grows faster than that. So there is a new
   * sale for every two, and it sells undisturbed between them.
   */
  @Test
  void auditsOfAHealthySaleFindNoDriftAndHardlySlowIt() {
    try (Rehearsal warmUp = rig.boot().sale(1, 10_000_000, 0, 1, 1)) {
      sellUntil(warmUp, 300_000);
      assertThat(rig.audit(warmUp, false)).isEmpty();
      stop(warmUp);
    }
    Rate quiet = new Rate();
    Rate audited = new Rate();
    for (int pair = 0; pair < AUDITS / 2; pair++) {
      try (Rehearsal sale = rig.sale(1, 10_000_000, 0, 1, 1)) {
        sellUntil(sale, 3_000);
        Runnable undisturbed = () -> quiet.during(sale, () -> Async.sleep(Duration.ofMillis(500)));
        Runnable audit =
            () ->
                audited.during(
                    sale, () -> assertThat(rig.audit(sale, false)).as("the findings").isEmpty());
        List.of(audit, undisturbed, audit).forEach(Runnable::run);
        stop(sale);
      }
    }
    report(
        "%,.0f purchases a second without audits, %,.0f during %d audits: %.1f%% slower",
        quiet.perSecond(),
        audited.perSecond(),
        AUDITS,
        100 * (1 - audited.perSecond() / quiet.perSecond()));
    assertThat(audited.perSecond()).isGreaterThan(quiet.perSecond() * 0.8);
  }

  private static void sellUntil(Rehearsal sale, int purchases) {
    sale.crowd().start(fullLoad(Integer.MAX_VALUE));
    Waiting.until("the purchases are made", () -> sale.crowd().tally().accepted() >= purchases);
  }

  private static void stop(Rehearsal sale) {
    sale.crowd().stop();
    Async.join(sale.crowd().probe(1, true));
  }

  /** Accepted purchases over several stretches of time. */
  private static final class Rate {
    private final Stopwatch clock = Stopwatch.createUnstarted();
    private long purchases;

    void during(Rehearsal sale, Runnable stretch) {
      purchases -= sale.crowd().tally().accepted();
      clock.start();
      stretch.run();
      clock.stop();
      purchases += sale.crowd().tally().accepted();
    }

    double perSecond() {
      return purchases * 1000.0 / clock.elapsed().toMillis();
    }
  }
}
