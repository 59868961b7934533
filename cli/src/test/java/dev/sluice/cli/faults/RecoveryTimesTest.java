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
  void stop() {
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
   * Audits run back to back on a sale that sells as fast as it can. An audit reads the whole sale,
   * so there is a new sale for every ten, and before each a quiet one to compare with.
   */
  @Test
  void auditsOfAHealthySaleFindNoDriftAndHardlySlowIt() {
    rig.boot();
    sell(200_000, 0);
    double quiet = 0;
    double audited = 0;
    int pairs = AUDITS / 10;
    for (int pair = 0; pair < pairs; pair++) {
      quiet += sell(50_000, 0) / pairs;
      audited += sell(50_000, 10) / pairs;
    }
    report(
        "%,.0f purchases a second without audits, %,.0f during %d audits: %.1f%% slower",
        quiet, audited, AUDITS, 100 * (1 - audited / quiet));
    assertThat(audited).isGreaterThan(quiet * 0.8);
  }

  /**
   * Sells at least this many, and on until the audits are done. Returns stored purchases a second.
   */
  private double sell(int purchases, int audits) {
    try (Rehearsal sale = rig.sale(1, 10_000_000, 0, 1, 1)) {
      Tally tally = sale.crowd().tally();
      Stopwatch clock = Stopwatch.createStarted();
      sale.crowd().start(fullLoad(Integer.MAX_VALUE));
      for (int audit = 0; audit < audits; audit++) {
        assertThat(rig.audit(sale, false)).as("the findings").isEmpty();
      }
      Waiting.until("the purchases are made", () -> tally.accepted() >= purchases);
      sale.crowd().stop();
      Async.join(sale.crowd().probe(1, true));
      double rate = tally.accepted() * 1000.0 / clock.elapsed().toMillis();
      sale.settle();
      return rate;
    }
  }
}
