package dev.sluice.bench;

import static dev.sluice.bench.Contender.NGINX;
import static dev.sluice.bench.Contender.RECIPE;
import static dev.sluice.bench.Contender.SLUICE;

import java.util.List;
import java.util.Locale;

/** Sluice's figures beside what it must reach and what it aims for. */
final class Targets {
  private static final double NONE = Double.NaN;

  private enum Unit {
    TIMES("%.2f×", 1, true),
    SHARE("%.0f%%", 100, true),
    SHARE_AT_MOST("%.0f%%", 100, false),
    RATE("%,.0f/s", 1, true),
    BYTES_AT_MOST("%.0f bytes", 1, false);

    private final String format;
    private final double scale;
    private final boolean moreIsBetter;

    Unit(String format, double scale, boolean moreIsBetter) {
      this.format = format;
      this.scale = scale;
      this.moreIsBetter = moreIsBetter;
    }

    String show(double value) {
      return String.format(Locale.ROOT, format, value * scale).replace(".00×", "×");
    }

    String judge(double value, double bar) {
      if (Double.isNaN(bar)) {
        return "";
      }
      boolean met = moreIsBetter ? value >= bar : value <= bar;
      return (moreIsBetter ? "" : "≤ ") + show(bar) + (met ? ", met" : ", **missed**");
    }
  }

  private final Table table = new Table(1, List.of("", "Measured", "Must", "Goal"));

  private Targets() {}

  static String section(Plan plan, Results results) {
    Targets targets = new Targets();
    Results.Series hot = results.of(SLUICE, Workload.HOT);
    Results.Series recipe = results.of(RECIPE, Workload.HOT);
    double refusals = results.of(SLUICE, Workload.REFUSALS).rate();
    targets.add(
        "Stored purchases/s, against the recipe", hot.rate() / recipe.rate(), Unit.TIMES, 4, 6);
    targets.add(
        "Their p99, against the recipe",
        hot.median(Round::p99Millis) / recipe.median(Round::p99Millis),
        Unit.SHARE_AT_MOST,
        0.5,
        NONE);
    targets.add(
        "Refusals/s, against the recipe",
        refusals / results.of(RECIPE, Workload.REFUSALS).rate(),
        Unit.TIMES,
        4,
        NONE);
    targets.add(
        "Refusals/s, against nginx",
        refusals / results.of(NGINX, Workload.REFUSALS).rate(),
        Unit.SHARE,
        NONE,
        0.85);
    targets.add(
        "First 5 s of a new gateway, against its warm rate",
        results.of(SLUICE, Results.COLD).rate() / results.of(SLUICE, Results.WARMED).rate(),
        Unit.SHARE,
        0.6,
        0.9);
    targets.add(
        "One worker on a backlog of " + Table.whole(plan.sized(Scenarios.BACKLOG)),
        results.of(SLUICE, Results.DRAIN).rate(),
        Unit.RATE,
        60_000,
        120_000);
    targets.add(
        "Buyer tokens, against the service key",
        results.of(SLUICE, Workload.TOKENS).rate() / hot.rate(),
        Unit.SHARE,
        0.7,
        0.85);
    for (Workload workload : List.of(Workload.SALES, Workload.BASKETS)) {
      targets.add(
          workload.title + ", against one hot item",
          results.of(SLUICE, workload).rate() / hot.rate(),
          Unit.SHARE,
          0.5,
          0.8);
    }
    targets.add(
        Table.whole(plan.sized(Scenarios.OLD_ROWS)) + " more rows stored, against before",
        results.of(SLUICE, Results.ROWS).rate() / hot.rate(),
        Unit.SHARE,
        0.5,
        0.8);
    targets.add(
        "Redis memory for a held reservation",
        hot.each(Round.REDIS_MEMORY),
        Unit.BYTES_AT_MOST,
        250,
        150);
    targets.add(
        "Redis traffic for a purchase, in and out",
        hot.each(Round.REDIS_TRAFFIC),
        Unit.BYTES_AT_MOST,
        500,
        250);
    return targets.table.section("Targets", "Ratios are of medians from this one run.");
  }

  private void add(String what, double value, Unit unit, double must, double goal) {
    if (!Double.isNaN(value)) {
      table.row(what, unit.show(value), unit.judge(value, must), unit.judge(value, goal));
    }
  }
}
