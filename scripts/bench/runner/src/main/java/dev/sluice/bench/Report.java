package dev.sluice.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The results as Markdown. A section with nothing measured is left out. */
record Report(Plan plan, Results results) {
  static final String CHART = "performance.svg";

  private static final double MICROS = 1e6;
  private static final double SMALLEST_THREAD_SHARE = 0.02;

  String markdown(String command, String versions) throws IOException {
    return setting(command, versions)
        + (Chart.svg(results).isPresent()
            ? "![Stored purchases and refusals a second, by contender](" + CHART + ")\n\n"
            : "")
        + Targets.section(plan, results)
        + rates()
        + cpu()
        + threads()
        + batches()
        + Sizing.section(results)
        + calls();
  }

  private String setting(String command, String versions) throws IOException {
    String processor =
        Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
            .filter(line -> line.startsWith("model name"))
            .map(line -> line.substring(line.indexOf(':') + 1).strip())
            .findFirst()
            .orElse(System.getProperty("os.arch"));
    long memory =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    List<String> settings =
        System.getenv().keySet().stream()
            .filter(name -> name.startsWith("SLUICE_"))
            .sorted()
            .toList();
    return String.format(
        Locale.ROOT,
        "Measured with `%s` on %d cores (%s) and %.0f GiB,%nshared by the load, the service and the stores. Java %s, %s.%s%n%n",
        command,
        Runtime.getRuntime().availableProcessors(),
        processor,
        memory / Math.pow(2, 30),
        System.getProperty("java.version"),
        versions,
        settings.isEmpty() ? "" : " Set in the environment: " + String.join(", ", settings) + ".");
  }

  private List<Results.Series> sorted() {
    return results.all.stream().sorted(Comparator.comparing(Results.Series::contender)).toList();
  }

  private String rates() {
    Table table =
        new Table(
            2,
            List.of(
                "Contender", "Load", "Per second", "Range", "With events", "p99, ms", "Errors"));
    for (Results.Series series : sorted()) {
      DoubleSummaryStatistics rates =
          series.rounds().stream().mapToDouble(Round::rate).summaryStatistics();
      table.row(
          series.contender().title,
          series.load(),
          Table.whole(series.rate()),
          rates.getCount() == 1
              ? ""
              : Table.whole(rates.getMin()) + "–" + Table.whole(rates.getMax()),
          Table.whole(series.median(round -> round.count() / round.secondsWithEvents())),
          Table.number(series.median(Round::p99Millis)),
          Table.whole(series.rounds().stream().mapToLong(Round::errors).sum()));
    }
    return table.section(
        "Rates",
        "Stored purchases or refusals: the median of "
            + plan.rounds
            + " × "
            + plan.seconds
            + " s, but for the new gateway and the backlog.");
  }

  private String cpu() {
    List<String> headings = new ArrayList<>(List.of("Contender", "Load"));
    headings.addAll(Round.SERVERS);
    headings.addAll(List.of("Total", Round.WRK));
    Table table = new Table(2, headings);
    for (Results.Series series : sorted()) {
      List<String> row = new ArrayList<>(List.of(series.contender().title, series.load()));
      Round.SERVERS.forEach(server -> row.add(Table.number(series.each(server) * MICROS)));
      row.add(Table.number(Round.SERVERS.stream().mapToDouble(series::each).sum() * MICROS));
      row.add(Table.number(series.each(Round.WRK) * MICROS));
      table.row(row);
    }
    return table.section(
        "CPU by process", "Microseconds of user and system time for one purchase or refusal.");
  }

  private String threads() {
    Results.Series hot = results.of(Contender.SLUICE, Workload.HOT);
    Map<String, Double> costs = new HashMap<>();
    hot.rounds()
        .forEach(
            round ->
                round
                    .threads()
                    .keySet()
                    .forEach(
                        name ->
                            costs.put(
                                name,
                                hot.median(
                                    each ->
                                        each.threads().getOrDefault(name, 0.0) / each.count()))));
    Table table = new Table(1, List.of("Threads", "µs"));
    costs.entrySet().stream()
        .filter(cost -> cost.getValue() >= SMALLEST_THREAD_SHARE * hot.each(Round.SERVICE))
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .forEach(
            cost -> table.row("`" + cost.getKey() + "`", Table.number(cost.getValue() * MICROS)));
    return table.section(
        "Sluice's CPU by thread",
        "For one purchase of the hot item. Linux cuts a thread's name at 15 characters.");
  }

  private String batches() {
    List<String> batches = List.of(Round.GATE_CALLS, Round.RECORDS, Round.BATCHES);
    List<String> costs =
        List.of(Round.REDIS_COMMANDS, Round.REDIS_TRAFFIC, Round.REDIS_MEMORY, Round.WAL);
    Table table =
        new Table(1, Stream.of(List.of("Load"), batches, costs).flatMap(List::stream).toList());
    for (Workload workload : List.of(Workload.HOT, Workload.BASKETS, Workload.SALES)) {
      Results.Series series = results.of(Contender.SLUICE, workload);
      if (!series.rounds().isEmpty()) {
        List<String> row = new ArrayList<>(List.of(series.load()));
        batches.forEach(batch -> row.add(Table.number(1 / series.each(batch))));
        costs.forEach(cost -> row.add(Table.number(series.each(cost))));
        table.row(row);
      }
    }
    return table.section(
        "Batches and bytes",
        "The first three figures are purchases in one batch. The rest are for one purchase, and Redis's\ncommands include those inside scripts.");
  }

  private String calls() {
    Table table =
        new Table(1, List.of("Call", "Usual, ms", "Tenfold, ms", "Time grew", "Work grew"));
    for (Calls.Timing timing : results.calls) {
      table.row(
          timing.call(),
          Table.number(timing.usualMillis()),
          Table.number(timing.tenfoldMillis()),
          Table.number(timing.tenfoldMillis() / timing.usualMillis()) + "×",
          timing.grows() ? "10×" : "1×");
    }
    return table.section("Every other call", Calls.describe(plan));
  }
}
