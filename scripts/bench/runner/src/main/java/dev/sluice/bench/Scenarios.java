package dev.sluice.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Runs the plan: each contender in turn, on the same stores. */
final class Scenarios {
  static final int BACKLOG = 1_000_000;
  static final int OLD_ROWS = 10_000_000;

  private static final int COLD_SECONDS = 5;

  /** With more, the JIT compiler gets too small a share of the cores to ever catch up. */
  private static final int FEW_CONNECTIONS = 32;

  private final Plan plan;
  private final Stores stores;
  private final Results results;
  private final Meter meter;

  Scenarios(Plan plan, Stores stores, Results results) throws IOException {
    this.plan = plan;
    this.stores = stores;
    this.results = results;
    meter = new Meter(plan, stores);
  }

  /** The baselines come first, so that Sluice meets no colder a Kafka broker than they did. */
  void run() throws Exception {
    for (Contender contender :
        List.of(Contender.UPDATE, Contender.LOCK, Contender.RECIPE, Contender.NGINX)) {
      if (!plan.workloads(contender).isEmpty()) {
        try (Service service =
            contender == Contender.NGINX
                ? new Nginx(plan, stores)
                : new Baseline(contender, plan, stores)) {
          warmRounds(service);
        }
      }
    }
    if (!plan.workloads(Contender.SLUICE).isEmpty() || plan.asksSluiceFor(Scenario.COLD)) {
      serve();
    }
    if (plan.asksSluiceFor(Scenario.DRAIN)) {
      drain();
    }
    if (plan.asksSluiceFor(Scenario.CALLS)) {
      results.calls.addAll(Calls.atTwoSizes(plan, stores, meter));
    }
  }

  private void serve() throws Exception {
    try (Sluice sluice = new Sluice(plan, stores, meter.tokens)) {
      sluice.start("serve");
      warmRounds(sluice);
      if (plan.asksSluiceFor(Scenario.ROWS)) {
        OldRows.store(sluice, stores, plan.sized(OLD_ROWS));
        for (int round = 1; round <= plan.rounds; round++) {
          measure(
              sluice, Results.ROWS, "rows", meter.open(sluice, Workload.HOT), plan.seconds, round);
        }
      }
      if (plan.asksSluiceFor(Scenario.COLD)) {
        cold(sluice);
      }
    }
  }

  /** The workloads take turns, so that a slow minute on the machine does not fall on just one. */
  private void warmRounds(Service service) throws Exception {
    Set<Workload> workloads = plan.workloads(service.contender());
    Map<Workload, Sales> sales = new EnumMap<>(Workload.class);
    for (Workload workload : workloads) {
      sales.put(workload, meter.open(service, workload));
    }
    warmUp(service, List.copyOf(sales.values()));
    for (int round = 1; round <= plan.rounds; round++) {
      for (Workload workload : workloads) {
        if (workload.sales == 1) {
          sales.put(workload, meter.open(service, workload));
        }
        String name = workload.name().toLowerCase(Locale.ROOT);
        measure(
            service,
            workload.title,
            name,
            requireNonNull(sales.get(workload)),
            plan.seconds,
            round);
      }
    }
  }

  /**
   * Every load is met early, since a new one makes the JIT throw compiled code away. Later loads
   * share most of their code with the first, and get less time.
   */
  private void warmUp(Service service, List<Sales> loads) throws Exception {
    double half = service.contender().warmUpSeconds / 2.0;
    for (int connections : List.of(FEW_CONNECTIONS, Wrk.CONNECTIONS)) {
      for (Sales sales : loads) {
        int seconds = plan.warmUpSeconds(sales.equals(loads.get(0)) ? half : Math.max(2, half / 6));
        Round round = meter.round(service, sales, connections, seconds);
        Results.progress(service.contender(), "(warm-up: " + sales.workload().title + ")", round);
      }
    }
  }

  private void measure(
      Service service, String load, String name, Sales sales, int seconds, int round)
      throws Exception {
    Callable<Round> work = () -> meter.round(service, sales, Wrk.CONNECTIONS, seconds);
    results.add(
        service.contender(), load, meter.profiler.during(service, name + "-" + round, work));
    if (round == plan.rounds) {
      service.audit(sales);
    }
  }

  /** A new gateway process beside the warm one, whose worker stores the purchases. */
  private void cold(Sluice sluice) throws Exception {
    if (plan.workloads(Contender.SLUICE).stream().allMatch(Workload.REFUSALS::equals)) {
      warmUp(sluice, List.of(meter.open(sluice, Workload.HOT)));
    }
    for (int round = 1; round <= plan.rounds; round++) {
      Sales sales = meter.open(sluice, Workload.HOT);
      Sluice.Node gateway = sluice.start("gateway");
      measure(sluice, Results.COLD, "cold", sales, COLD_SECONDS, round);
      if (round < plan.rounds) {
        sluice.stop(gateway);
      }
    }
    warmUp(sluice, List.of(meter.open(sluice, Workload.HOT)));
    for (int round = 1; round <= plan.rounds; round++) {
      measure(
          sluice, Results.WARMED, "warmed", meter.open(sluice, Workload.HOT), COLD_SECONDS, round);
    }
  }

  /** A backlog is built with no worker running. Then a new worker process stores it. */
  private void drain() throws Exception {
    try (Sluice sluice = new Sluice(plan, stores, meter.tokens)) {
      Stream.of("admin", "reconciler", "gateway").forEach(sluice::start);
      Sales sales = new Sales("backlog-", Workload.HOT, plan.sized(BACKLOG));
      sluice.open(sales);
      meter.wrk.buyOut(sluice.gateway(), sales);
      Books books = sluice.books().orElseThrow();
      Sluice.Node worker = sluice.launch("worker");
      worker.process().awaitReady(() -> books.stored(sales) > 0, Clock.PATIENCE);
      results.add(
          Contender.SLUICE,
          Results.DRAIN,
          meter.profiler.during(sluice, "drain", () -> timeDrain(sluice, books, sales)));
      books.check(sales);
      sluice.audit(sales);
    }
  }

  /** Leaves out the worker's start, and with it the purchases that are stored by now. */
  private Round timeDrain(Sluice sluice, Books books, Sales sales) throws Exception {
    Usage before = Usage.read(sluice, stores);
    Clock clock = new Clock();
    long left = sales.stock() - books.stored(sales);
    BenchFailure.require(left > 0, "The backlog was gone before it could be timed. Raise --size.");
    Clock.until("the backlog is stored", () -> books.stored(sales) >= sales.stock());
    double committed = clock.seconds();
    Meter.awaitEvents(sluice, sales.stock());
    double published = clock.seconds();
    Usage usage = Usage.read(sluice, stores).since(before);
    return new Round(left, committed, published, Double.NaN, 0, usage.totals(), usage.threads());
  }
}
