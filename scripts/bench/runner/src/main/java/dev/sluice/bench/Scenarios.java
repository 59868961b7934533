package dev.sluice.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Runs the plan on one set of stores. */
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

  void run() throws Exception {
    for (Contender contender : List.of(Contender.UPDATE, Contender.LOCK)) {
      if (!plan.workloads(contender).isEmpty()) {
        try (Service service = new Baseline(contender, plan, stores)) {
          warmRounds(List.of(service));
        }
        stores.empty();
      }
    }
    sideBySide();
    if (plan.asksSluiceFor(Scenario.DRAIN)) {
      drain();
    }
    if (plan.asksSluiceFor(Scenario.CALLS)) {
      results.calls.addAll(Calls.atTwoSizes(plan, stores, meter));
    }
  }

  /** Sluice, and the two contenders that its targets are set against. */
  private void sideBySide() throws Exception {
    List<Service> running = new ArrayList<>();
    try {
      if (!plan.workloads(Contender.RECIPE).isEmpty()) {
        running.add(new Baseline(Contender.RECIPE, plan, stores));
      }
      if (!plan.workloads(Contender.NGINX).isEmpty()) {
        running.add(new Nginx(plan, stores));
      }
      if (plan.workloads(Contender.SLUICE).isEmpty() && !plan.asksSluiceFor(Scenario.COLD)) {
        warmRounds(running);
        return;
      }
      Sluice sluice = new Sluice(plan, stores, meter.tokens);
      running.add(sluice);
      sluice.start("serve");
      warmRounds(running);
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
    } finally {
      running.forEach(Service::close);
    }
  }

  /** Contenders and loads take turns, so that a slow minute on the machine falls on them all. */
  private void warmRounds(List<Service> services) throws Exception {
    Map<Service, Map<Workload, Sales>> opened = new IdentityHashMap<>();
    for (Service service : services) {
      Map<Workload, Sales> sales = new EnumMap<>(Workload.class);
      for (Workload workload : plan.workloads(service.contender())) {
        sales.put(workload, meter.open(service, workload));
      }
      warmUp(service, List.copyOf(sales.values()));
      opened.put(service, sales);
    }
    for (int round = 1; round <= plan.rounds; round++) {
      for (Workload workload : Workload.values()) {
        for (Service service : services) {
          Sales known = requireNonNull(opened.get(service)).get(workload);
          if (known != null) {
            Sales sales = workload.sales == 1 ? meter.open(service, workload) : known;
            String name = workload.name().toLowerCase(Locale.ROOT);
            measure(service, workload.title, name, sales, plan.seconds, round);
          }
        }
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
    stores.empty();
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
