package dev.sluice.cli.rehearse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import dev.sluice.cli.rehearse.check.Books;
import dev.sluice.cli.rehearse.check.Evidence;
import dev.sluice.cli.rehearse.check.Guarantee;
import dev.sluice.cli.rehearse.check.Offer;
import dev.sluice.cli.rehearse.check.Violations;
import dev.sluice.cli.rehearse.crowd.Tally;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.model.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;

/** What a rehearsal found, as JSON, and the same as tables. */
final class Report {
  private static final Map<String, Double> PERCENTILES =
      ImmutableMap.of("p50", 50.0, "p90", 90.0, "p99", 99.0, "p99.9", 99.9, "max", 100.0);

  private final ObjectNode json = Json.object();

  Report(Offer offer, long seed) {
    json.put("sale", offer.sale()).put("seed", seed);
  }

  /** Adds the crowd's figures, for purchases that began to arrive at the given moment. */
  void addCrowd(Tally tally, long startNanos) {
    double seconds = Math.max(1e6, (double) (tally.lastAnswerNanos() - startNanos)) / 1e9;
    json.put("purchases", tally.purchases())
        .put("accepted", tally.accepted())
        .put("requests", tally.requests())
        .put("seconds", Math.round(seconds * 1000) / 1000.0)
        .put("answered_per_second", Math.round((double) tally.answered() / seconds))
        .put("accepted_per_second", Math.round((double) tally.accepted() / seconds));
    tally.answers().forEach(json.putObject("answers")::put);
    ObjectNode latencies = json.putObject("latency_ms");
    tally.latencies().forEach((kind, micros) -> describe(micros, latencies.putObject(kind)));
  }

  private static void describe(Histogram micros, ObjectNode into) {
    into.put("count", micros.getTotalCount());
    PERCENTILES.forEach(
        (name, percentile) ->
            into.put(
                name, Math.round((double) micros.getValueAtPercentile(percentile) / 100) / 10.0));
  }

  void addUsage(Usage before, Usage after, boolean jvms) {
    ToLongFunction<String> grown = name -> Math.round(after.since(before, name));
    json.putObject("redis")
        .put(
            "script_calls",
            grown.applyAsLong("cmdstat_evalsha") + grown.applyAsLong("cmdstat_eval"))
        .put("operations", grown.applyAsLong("total_commands_processed"))
        .put("bytes_in", grown.applyAsLong("total_net_input_bytes"))
        .put("bytes_out", grown.applyAsLong("total_net_output_bytes"))
        .put("bytes_of_memory_added", grown.applyAsLong("used_memory"));
    if (jvms) {
      json.putObject("gc")
          .put("collections", grown.applyAsLong("sluice_jvm_gc_collections_total"))
          .put("ms", Math.round(after.since(before, "sluice_jvm_gc_seconds_total") * 1000));
    }
  }

  void addVerdicts(Evidence evidence, Duration slowestVerdict) {
    ObjectNode ledger = json.putObject("ledger");
    evidence.books().rows().stream()
        .collect(Collectors.groupingBy(Books.Booking::stage, TreeMap::new, Collectors.counting()))
        .forEach((stage, count) -> ledger.put(stage.toString(), count));
    json.put("events", evidence.books().events().size())
        .put("slowest_verdict_ms", slowestVerdict.toMillis())
        .put("workers_kept_up", evidence.timed());
    Map<Guarantee, Violations> verdicts = Guarantee.checkAll(evidence);
    ObjectNode guarantees = json.putObject("guarantees");
    verdicts.forEach(
        (guarantee, found) -> {
          ObjectNode verdict =
              guarantees
                  .putObject(guarantee.name())
                  .put("title", guarantee.title())
                  .put("passed", found.count() == 0)
                  .put("violations", found.count());
          found.examples().forEach(verdict.putArray("examples")::add);
        });
    json.put("passed", verdicts.values().stream().allMatch(found -> found.count() == 0));
  }

  boolean passed() {
    return json.path("passed").asBoolean();
  }

  JsonNode json() {
    return json;
  }

  void print(Terminal terminal) {
    terminal.line(
        String.format(
            Locale.ROOT,
            "%,d purchases in %.1f s: %,d answered and %,d accepted a second. Sale %s, seed %d.",
            number("purchases"),
            json.path("seconds").asDouble(),
            number("answered_per_second"),
            number("accepted_per_second"),
            json.path("sale").asText(),
            number("seed")));
    section(terminal, counts("Answer", json.path("answers")));
    section(terminal, latencies());
    section(terminal, counts("Reservations in the ledger", json.path("ledger")));
    section(terminal, redis());
    terminal.line("");
    JsonNode gc = json.path("gc");
    terminal.line(
        gc.isMissingNode()
            ? "GC: not measured. Name the roles' ops addresses with --ops."
            : "GC: " + gc.path("collections") + " collections, " + gc.path("ms") + " ms.");
    terminal.line(
        "Slowest verdict: "
            + Table.number(number("slowest_verdict_ms"))
            + " ms."
            + (json.path("workers_kept_up").asBoolean()
                ? ""
                : " The workers fell behind, so G5's bound on the time of expiry was not checked."));
    terminal.line("");
    for (Map.Entry<String, JsonNode> guarantee : json.path("guarantees").properties()) {
      JsonNode verdict = guarantee.getValue();
      String outcome =
          verdict.path("passed").asBoolean()
              ? "passed"
              : "FAILED (" + verdict.path("violations") + ")";
      terminal.line(
          String.format(
              "%s %-17s %s", guarantee.getKey(), verdict.path("title").asText(), outcome));
      verdict.path("examples").forEach(example -> terminal.line("     " + example.asText()));
    }
  }

  private Table latencies() {
    Table table =
        new Table("Latency from when it was due, ms", "Count", "p50", "p90", "p99", "p99.9", "Max");
    for (Map.Entry<String, JsonNode> kind : json.path("latency_ms").properties()) {
      List<Object> cells = new ArrayList<>(List.of(kind.getKey()));
      kind.getValue().forEach(cells::add);
      table.row(cells.toArray());
    }
    return table;
  }

  private Table redis() {
    Table table = new Table("Redis", "In all", "For 1,000 purchases");
    for (Map.Entry<String, JsonNode> figure : json.path("redis").properties()) {
      long total = figure.getValue().asLong();
      table.row(figure.getKey().replace('_', ' '), total, total * 1000 / number("purchases"));
    }
    return table;
  }

  private static Table counts(String heading, JsonNode counts) {
    Table table = new Table(heading, "Count");
    counts.properties().forEach(count -> table.row(count.getKey(), count.getValue()));
    return table;
  }

  private static void section(Terminal terminal, Table table) {
    terminal.line("");
    terminal.table(table);
  }

  private long number(String field) {
    return json.path(field).asLong();
  }
}
