package dev.sluice.bench;

import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The figures of a run, as they come in. */
final class Results {
  static final String COLD = "First 5 s of a new gateway";
  static final String WARMED = "That gateway, once warm";
  static final String DRAIN = "One worker on a backlog";
  static final String ROWS = "Hot item, rows already stored";

  /** The rounds of one contender under one load. */
  record Series(Contender contender, String load, List<Round> rounds) {
    /** NaN if there are no rounds, so that whatever is worked out from it is left blank. */
    double median(ToDoubleFunction<Round> figure) {
      return Results.median(rounds.stream().mapToDouble(figure).toArray());
    }

    double rate() {
      return median(Round::rate);
    }

    double each(String name) {
      return median(round -> round.each(name));
    }
  }

  final List<Series> all = new ArrayList<>();
  final List<Calls.Timing> calls = new ArrayList<>();

  static double median(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return sorted.length == 0
        ? Double.NaN
        : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  void add(Contender contender, String load, Round round) {
    Series series = of(contender, load);
    if (series.rounds().isEmpty()) {
      all.add(series);
    }
    series.rounds().add(round);
    progress(contender, load, round);
  }

  static void progress(Contender contender, String load, Round round) {
    System.err.printf(
        Locale.ROOT,
        "%tT  %-7s %-42s %,8.0f/s  p99 %5s ms  %d errors%n",
        LocalTime.now(),
        contender,
        load,
        round.rate(),
        Table.number(round.p99Millis()),
        round.errors());
  }

  Series of(Contender contender, String load) {
    return all.stream()
        .filter(series -> series.contender() == contender && series.load().equals(load))
        .findFirst()
        .orElseGet(() -> new Series(contender, load, new ArrayList<>()));
  }

  Series of(Contender contender, Workload workload) {
    return of(contender, workload.title);
  }
}
