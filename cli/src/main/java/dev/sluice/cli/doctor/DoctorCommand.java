package dev.sluice.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.sluice.cli.doctor.Findings.Finding;
import dev.sluice.cli.doctor.Findings.Verdict;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.model.Json;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.SettingError;
import dev.sluice.common.runtime.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Checks the three stores side by side, so that one which is away hides nothing about the others.
 */
@Command(
    name = "doctor",
    description = "Check the stores' reachability and settings, and say what to change.",
    footer = {"", "It changes nothing. Exit status: 0 no check failed, 1 one did."})
public final class DoctorCommand implements Callable<Integer> {
  private final Settings settings;
  private final Terminal terminal;

  @Option(names = "--strict", description = "Count warnings as failures.")
  private boolean strict;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  public DoctorCommand(Settings settings, Terminal terminal) {
    this.settings = settings;
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    List<Finding> findings = terminal.awaiting("Checking", this::examine);
    long failures = findings.stream().filter(f -> f.verdict() == Verdict.FAIL).count();
    long warnings = findings.stream().filter(f -> f.verdict() == Verdict.WARN).count();
    if (json) {
      terminal.json(json(findings));
    } else {
      show(findings);
      terminal.line(
          Table.count(failures, "failure") + ", " + Table.count(warnings, "warning") + ".");
    }
    return failures > 0 || (strict && warnings > 0) ? Failure.REFUSED : 0;
  }

  private List<Finding> examine() {
    return Async.joinAll(
            Stream.of(
                examine("redis", "SLUICE_REDIS_URL", RedisChecks::run),
                examine(
                    "kafka", "SLUICE_KAFKA_BOOTSTRAP and SLUICE_KAFKA_CONFIG", KafkaChecks::run),
                examine("postgres", "SLUICE_DATABASE_URL", PostgresChecks::run)))
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private Future<List<Finding>> examine(
      String store, String setting, BiConsumer<Settings, Findings> checks) {
    return CompletableFuture.supplyAsync(
        () -> {
          Findings findings = new Findings(store);
          try {
            checks.accept(settings, findings);
          } catch (SettingError e) {
            findings.require("settings", false, "not usable", e.getMessage() + ".");
          } catch (RuntimeException e) {
            findings.require(
                "reachable",
                false,
                Async.describe(e),
                "Check that the server runs, and " + setting + ".");
          }
          return findings.all();
        },
        work -> Async.threads("doctor").newThread(work).start());
  }

  private void show(List<Finding> findings) {
    Table table = new Table("STORE", "CHECK", "RESULT", "FOUND");
    findings.forEach(f -> table.row(f.store(), f.check(), f.verdict().word(), f.found()));
    terminal.table(table);
    terminal.line("");
    findings.stream()
        .filter(f -> f.verdict() != Verdict.OK)
        .sorted(Comparator.comparing(Finding::verdict).reversed())
        .map(f -> f.verdict().word() + ": " + f.store() + " " + f.check() + ": " + f.advice())
        .distinct()
        .forEach(terminal::line);
  }

  private static JsonNode json(List<Finding> findings) {
    ObjectNode report = Json.object();
    ArrayNode checks = report.putArray("checks");
    for (Finding finding : findings) {
      checks
          .addObject()
          .put("store", finding.store())
          .put("check", finding.check())
          .put("result", finding.verdict().word())
          .put("found", finding.found())
          .put("advice", Strings.emptyToNull(finding.advice()));
    }
    return report;
  }
}
