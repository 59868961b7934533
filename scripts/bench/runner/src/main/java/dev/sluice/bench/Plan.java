package dev.sluice.bench;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the command line asks for. */
final class Plan {
  @Parameters(
      paramLabel = "SCENARIO",
      description = "Any of ${COMPLETION-CANDIDATES}. By default, all.")
  Set<Scenario> scenarios = EnumSet.allOf(Scenario.class);

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "CONTENDER",
      description = "Any of ${COMPLETION-CANDIDATES}. By default, all.")
  Set<Contender> contenders = EnumSet.allOf(Contender.class);

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Rounds for each median (${DEFAULT-VALUE}).")
  int rounds = 3;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "The length of a round (${DEFAULT-VALUE}).")
  int seconds = 6;

  @Option(
      names = "--warm-up",
      paramLabel = "FACTOR",
      description = "Multiplies every warm-up time (${DEFAULT-VALUE}).")
  double warmUp = 1;

  @Option(
      names = "--size",
      paramLabel = "FACTOR",
      description = "Multiplies the sizes in drain, rows and calls (${DEFAULT-VALUE}).")
  double size = 1;

  @Option(
      names = "--profile",
      paramLabel = "EVENT",
      description = "Leaves collapsed stacks of Sluice for each round: ${COMPLETION-CANDIDATES}.")
  Profiler.@Nullable Event profile;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Takes the report, chart, logs and profiles (${DEFAULT-VALUE}).")
  Path out = home().resolve("scripts/bench/target/results");

  /** The checkout. */
  static Path home() {
    return Path.of(System.getProperty("sluice.home"));
  }

  boolean valid() {
    return rounds > 0 && seconds > 0 && warmUp > 0 && size > 0;
  }

  int warmUpSeconds(double usual) {
    return (int) Math.ceil(usual * warmUp);
  }

  int sized(int usual) {
    return (int) Math.ceil(usual * size);
  }

  Path log(String name) {
    return out.resolve("logs").resolve(name + ".log");
  }

  /** The baselines only sell one hot item, and the lock would refuse just as the recipe does. */
  Set<Workload> workloads(Contender contender) {
    Set<Scenario> fit =
        switch (contender) {
          case SLUICE -> EnumSet.allOf(Scenario.class);
          case RECIPE -> Set.of(Scenario.STORED, Scenario.REFUSALS);
          case UPDATE, LOCK -> Set.of(Scenario.STORED);
          case NGINX -> Set.of(Scenario.REFUSALS);
        };
    return scenarios.stream()
        .filter(scenario -> contenders.contains(contender) && fit.contains(scenario))
        .flatMap(scenario -> scenario.workloads.stream())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  boolean asksSluiceFor(Scenario scenario) {
    return contenders.contains(Contender.SLUICE) && scenarios.contains(scenario);
  }
}
