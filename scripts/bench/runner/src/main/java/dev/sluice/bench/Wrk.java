package dev.sluice.bench;

import dev.sluice.local.ChildProcess;
import dev.sluice.local.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.json.JsonMapper;

/** Sends purchases with wrk, each from a new buyer. */
final class Wrk {
  static final int CONNECTIONS = 256;

  /**
   * What wrk saw.
   *
   * @param refused answers with a status of 400 or more
   * @param broken socket errors and timeouts
   */
  record Summary(long answers, long refused, long broken, double p99Millis, double cpuSeconds) {
    long accepted() {
      return answers - refused;
    }
  }

  private final Path log;
  private long nextBuyer = 1_000_000_000;

  Wrk(Plan plan) {
    log = plan.log("wrk");
  }

  /** Sends for a time, with the service key or else with the tokens in the file. */
  Summary send(Api gateway, Sales sales, int connections, int seconds, Optional<Path> tokens) {
    ProcessBuilder command = command(gateway, sales, connections, seconds, 0);
    tokens.ifPresent(file -> command.environment().put("BENCH_TOKENS", file.toString()));
    String output = run(command, seconds);
    Summary summary =
        JsonMapper.shared().readValue(output.substring(output.lastIndexOf('{')), Summary.class);
    nextBuyer += summary.answers() + summary.broken() + 2L * connections;
    return summary;
  }

  /** Buys all of a one-item sale's stock. */
  void buyOut(Api gateway, Sales sales) {
    int limit = (int) Clock.PATIENCE.toSeconds();
    String output = run(command(gateway, sales, CONNECTIONS, limit, sales.stock()), limit);
    BenchFailure.require(
        output.strip().endsWith("filled"), "%s did not sell out:%n%s", sales.first(), output);
    // wrk does not say how many it sent, so leave room for many that were turned away.
    nextBuyer += 100_000_000;
  }

  private ProcessBuilder command(
      Api gateway, Sales sales, int connections, int seconds, int units) {
    Workload workload = sales.workload();
    List<Object> words =
        List.of(
            Programs.find("wrk").orElseThrow(),
            "-t1",
            "-c" + connections,
            "-d" + seconds + "s",
            "--timeout=30s",
            "--script=" + Plan.home().resolve("scripts/bench/load/purchase.lua"),
            gateway.url(),
            "--",
            sales.prefix(),
            workload.sales,
            workload.items,
            workload.lines,
            nextBuyer,
            units);
    ProcessBuilder command = new ProcessBuilder(words.stream().map(Object::toString).toList());
    command.environment().put("BENCH_KEY", gateway.key());
    return command;
  }

  private String run(ProcessBuilder command, int seconds) {
    try (ChildProcess wrk = ChildProcess.start("wrk", command, log)) {
      int status = wrk.awaitExit(Duration.ofSeconds(seconds).plusMinutes(1));
      BenchFailure.require(status == 0, "wrk ended with status %d:%n%s", status, wrk.output());
      return wrk.output();
    }
  }
}
