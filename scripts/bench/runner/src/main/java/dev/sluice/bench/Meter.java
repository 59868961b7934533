package dev.sluice.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;

/** Runs one round of load, and checks the books against what wrk was told. */
final class Meter {
  /** Requests that were under way when wrk stopped reach the books well within this. */
  private static final int SETTLE_MILLIS = 200;

  final Wrk wrk;
  final Tokens tokens;
  final Profiler profiler;

  private final Stores stores;
  private int opened;

  /** The best rate so far, which tells how many tokens a round needs. */
  private double bestRate = 20_000;

  Meter(Plan plan, Stores stores) throws IOException {
    this.stores = stores;
    wrk = new Wrk(plan);
    tokens = new Tokens(stores.stack.dataDir());
    profiler = new Profiler(plan, stores.stack.dataDir());
  }

  /** New sales for the workload. Those for refusals are sold out. */
  Sales open(Service service, Workload workload) throws Exception {
    Sales sales = new Sales("sale-" + ++opened + "-", workload, workload.stock());
    service.open(sales);
    if (workload == Workload.REFUSALS && service.books().isPresent()) {
      sellOut(service, sales);
    }
    return sales;
  }

  /** Buys all the stock, and waits until that is in the books. */
  void sellOut(Service service, Sales sales) throws Exception {
    wrk.buyOut(service.gateway(), sales);
    Books books = service.books().orElseThrow();
    Clock.until("the purchases are stored", () -> books.stored(sales) >= sales.stock());
    books.check(sales);
  }

  Round round(Service service, Sales sales, int connections, int seconds) throws Exception {
    return sales.workload() == Workload.REFUSALS
        ? refusals(service, sales, connections, seconds)
        : purchases(service, sales, connections, seconds);
  }

  private Round purchases(Service service, Sales sales, int connections, int seconds)
      throws Exception {
    Optional<Path> tokenFile =
        sales.workload() == Workload.TOKENS
            ? Optional.of(tokens.write((long) (2 * bestRate * seconds)))
            : Optional.empty();
    Books books = service.books().orElseThrow();
    long storedBefore = books.stored(sales);
    OptionalLong eventsBefore = service.events();
    Usage before = Usage.read(service, stores);

    Clock clock = new Clock();
    Wrk.Summary load = wrk.send(service.gateway(), sales, connections, seconds, tokenFile);
    long accepted = load.accepted();
    BenchFailure.require(accepted > 0, "%s accepted no purchase.", service.contender().title);
    Clock.until(
        "every accepted purchase is stored", () -> books.stored(sales) >= storedBefore + accepted);
    double committed = clock.seconds();
    double published = Double.NaN;
    if (eventsBefore.isPresent()) {
      awaitEvents(service, eventsBefore.getAsLong() + accepted);
      published = clock.seconds();
    }
    Usage usage = usage(service, before, load);

    Thread.sleep(SETTLE_MILLIS);
    long errors = load.refused() + load.broken();
    long stored = books.stored(sales) - storedBefore;
    BenchFailure.require(
        stored <= accepted + errors + connections,
        "%d purchases were accepted, but %d were stored.",
        accepted,
        stored);
    books.check(sales);
    bestRate = Math.max(bestRate, accepted / (double) seconds);
    return new Round(
        accepted, committed, published, load.p99Millis(), errors, usage.totals(), usage.threads());
  }

  static void awaitEvents(Service service, long count) throws Exception {
    Clock.until("every event is published", () -> service.events().orElseThrow() >= count);
  }

  private Round refusals(Service service, Sales sales, int connections, int seconds)
      throws Exception {
    Usage before = Usage.read(service, stores);
    Clock clock = new Clock();
    Wrk.Summary load = wrk.send(service.gateway(), sales, connections, seconds, Optional.empty());
    double elapsed = clock.seconds();
    Usage usage = usage(service, before, load);

    String sample = service.gateway().buy(sales.first(), "late").body();
    BenchFailure.require(sample.contains("\"sold_out\""), "A sold-out sale answered %s", sample);
    BenchFailure.require(
        load.accepted() == 0, "A sold-out sale accepted %d purchases.", load.accepted());
    service.books().ifPresent(books -> books.check(sales));
    // wrk cannot tell a 409 from a 503, so a contender that counts its own answers is held to that.
    long soldOut =
        (long)
            Math.min(load.refused(), usage.totals().getOrDefault(Round.SOLD_OUT, Double.MAX_VALUE));
    long errors = load.refused() - soldOut + load.broken();
    return new Round(
        soldOut, elapsed, Double.NaN, load.p99Millis(), errors, usage.totals(), usage.threads());
  }

  private Usage usage(Service service, Usage before, Wrk.Summary load) throws Exception {
    Usage usage = Usage.read(service, stores).since(before);
    usage.totals().put(Round.WRK, load.cpuSeconds());
    return usage;
  }
}
