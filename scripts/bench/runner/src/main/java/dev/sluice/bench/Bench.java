package dev.sluice.bench;

import dev.sluice.local.LocalStackException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The benchmark's command line. */
@Command(
    name = "scripts/bench/run",
    sortOptions = false,
    description =
        "Measures Sluice beside the usual ways to run a flash sale, on throw-away local stores. Progress goes to standard error and the report, in Markdown, to standard output.")
public final class Bench implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private Plan plan = new Plan();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  private boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(Bench::explain)
            .execute(arguments));
  }

  private static int explain(Exception e, CommandLine line, CommandLine.ParseResult parsed)
      throws Exception {
    if (e instanceof BenchFailure || e instanceof LocalStackException) {
      System.err.println("bench: " + e.getMessage());
      return 1;
    }
    throw e;
  }

  @Override
  public Integer call() throws Exception {
    if (!plan.valid()) {
      throw new ParameterException(
          spec.commandLine(), "--rounds, --seconds, --warm-up and --size must be above 0.");
    }
    if (!plan.contenders.contains(Contender.SLUICE)
        && plan.contenders.stream().allMatch(contender -> plan.workloads(contender).isEmpty())) {
      throw new ParameterException(
          spec.commandLine(),
          "None of " + plan.contenders + " takes part in " + plan.scenarios + ".");
    }
    Files.createDirectories(plan.out);
    Results results = new Results();
    try (Stores stores = new Stores()) {
      String versions = stores.versions();
      try {
        new Scenarios(plan, stores, results).run();
      } finally {
        // A failure late in a run should not cost the rounds that passed their checks.
        publish(results, versions);
      }
    }
    return 0;
  }

  private void publish(Results results, String versions) throws IOException {
    String command =
        (spec.name() + " " + String.join(" ", spec.commandLine().getParseResult().originalArgs()))
            .strip();
    String report = new Report(plan, results).markdown(command, versions);
    System.out.print(report);
    Files.writeString(plan.out.resolve("report.md"), report);
    Optional<String> chart = Chart.svg(results);
    if (chart.isPresent()) {
      Files.writeString(plan.out.resolve(Report.CHART), chart.get());
    }
    System.err.println("The report, the chart and the logs are in " + plan.out);
  }
}
