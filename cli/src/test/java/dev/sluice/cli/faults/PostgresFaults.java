package dev.sluice.cli.faults;

import static dev.sluice.cli.faults.Fault.Trait.NEEDS_AUDIT;
import static dev.sluice.cli.faults.Fault.Trait.PORTABLE;
import static dev.sluice.cli.faults.Fault.Trait.SOLITARY;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.awaitility.Awaitility.await;

import dev.sluice.cli.rehearse.Rehearsal;
import dev.sluice.cli.rehearse.check.Loss;
import dev.sluice.cli.rehearse.crowd.Tally;
import dev.sluice.cli.sale.AdminClient;
import dev.sluice.common.model.Json;
import dev.sluice.common.runtime.Async;
import dev.sluice.local.Link;
import dev.sluice.local.PostgresServer;
import dev.sluice.local.ProgramServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What can happen to the ledger. */
final class PostgresFaults {
  private PostgresFaults() {}

  static List<Fault> all() {
    return List.of(
        Fault.of("PostgreSQL crashed", PostgresFaults::crash, Part.POSTGRES).that(PORTABLE),
        Fault.of("PostgreSQL frozen", PostgresFaults::freeze, Part.POSTGRES),
        Fault.of(
            "PostgreSQL: a commit's connection reset",
            scene -> cutCommit(scene, Link.Fault.RESET),
            Part.POSTGRES,
            Part.WORKER),
        Fault.of(
            "PostgreSQL: a commit's connection gone silent",
            scene -> cutCommit(scene, Link.Fault.SILENCE),
            Part.POSTGRES,
            Part.WORKER),
        Fault.of("PostgreSQL: a counter edited by hand", PostgresFaults::editCounter, Part.POSTGRES)
            .losing(Loss.LEDGER_COUNTERS)
            .that(NEEDS_AUDIT),
        Fault.of("PostgreSQL restored to an earlier point", PostgresFaults::restore, Part.POSTGRES)
            .losing(Loss.LEDGER_COMMITS)
            .that(SOLITARY));
  }

  private static boolean crash(Scene scene) {
    PostgresServer postgres = scene.servers().postgres();
    long before = recoveries(postgres);
    postgres.kill();
    scene.linger();
    postgres.start();
    return recoveries(postgres) > before;
  }

  private static long recoveries(PostgresServer postgres) {
    try (Stream<String> lines = Files.lines(postgres.log(), ISO_8859_1)) {
      return lines.filter(line -> line.contains("automatic recovery in progress")).count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean freeze(Scene scene) {
    Tally tally = scene.ample().crowd().tally();
    return scene.freeze(
        scene.servers().postgres(),
        () -> tally.answers().getOrDefault("confirm: 503 outcome_unknown", 0L));
  }

  /** The commit is made, and the worker does not hear of it. */
  private static boolean cutCommit(Scene scene, Link.Fault how) {
    Link link = scene.servers().link(Part.WORKER, Part.POSTGRES);
    // Several, because not every commit decides commands.
    return IntStream.range(0, how == Link.Fault.RESET ? 5 : 2)
            .filter(i -> LinkFaults.loseReply(link, "COMMIT", how))
            .count()
        > 0;
  }

  private static boolean editCounter(Scene scene) {
    String edit = scene.pick(List.of("stock = stock + 50", "held = 0", "held = stock - confirmed"));
    String sql = "update stock set " + edit + " where lane = ? and item = 1 and held > 0";
    long lane = scene.pick(List.of(scene.ample(), scene.scarce())).gates().lane(0);
    return scene
            .rig()
            .venue()
            .stores()
            .database()
            .jdbi()
            .withHandle(handle -> handle.execute(sql, lane))
        == 1;
  }

  /** The sale must pause by itself with an alarm. The operator then lets it go on. */
  private static boolean restore(Scene scene) {
    PostgresServer postgres = scene.servers().postgres();
    AdminClient admin = scene.rig().venue().admin();
    String ample = AdminClient.path(scene.ample().offer().sale());
    postgres.stop();
    ProgramServer.Snapshot backup = postgres.snapshot();
    postgres.start();
    scene.rig().processes().forEach(RoleProcess::awaitReady);
    Async.join(scene.ample().crowd().probe(16, false));
    scene.linger();
    postgres.kill();
    postgres.restore(backup);
    postgres.start();
    await()
        .atMost(Duration.ofSeconds(60))
        .ignoreExceptions()
        .alias("the sale pauses")
        .until(() -> admin.get(ample).path("paused").asBoolean());
    Waiting.until(
        "an alarm is stored",
        () -> admin.get("/v1/reconciliations").findValuesAsText("kind").contains("alarm"));
    Waiting.until("an alarm is counted", () -> scene.rig().metric("alarms_total") > 0);
    for (Rehearsal sale : List.of(scene.ample(), scene.scarce())) {
      Waiting.until("the gates are rebuilt", sale.gates()::open);
      admin.call(
          "PATCH", AdminClient.path(sale.offer().sale()), Json.object().put("paused", false));
    }
    return true;
  }
}
