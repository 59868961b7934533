package dev.sluice.cli.faults;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The soak's results, as a Markdown table. A round's violations count against each of its faults.
 */
final class Scoreboard {
  private final Map<String, Score> scores = new LinkedHashMap<>();
  private final List<String> violations = new ArrayList<>();
  private long faults;
  private long purchases;
  private long stored;
  private long soldOut;
  private long transfers;
  private Duration afterBacklog = Duration.ZERO;

  private static final class Score {
    private int runs;
    private int violations;
    private Duration alone;
    private Duration mixed;
  }

  Scoreboard(List<Fault> faults) {
    faults.forEach(fault -> scores.put(fault.name(), new Score()));
  }

  void add(Round round, Round.Outcome outcome) {
    for (int i = 0; i < round.waves().size(); i++) {
      List<Fault> wave = round.waves().get(i);
      Recovery recovery = i < outcome.recoveries().size() ? outcome.recoveries().get(i) : null;
      boolean late = recovery != null && recovery.afterBacklog().compareTo(Recovery.BOUND) > 0;
      if (late) {
        violations.add(
            wave
                + ": G5: selling again "
                + seconds(recovery.afterBacklog())
                + " after the backlog");
      }
      for (Fault fault : wave) {
        Score score = scores.get(fault.name());
        score.violations += outcome.violations().size() + (late ? 1 : 0);
        if (recovery != null) {
          faults++;
          score.runs++;
          afterBacklog = Comparators.max(afterBacklog, recovery.afterBacklog());
          if (wave.size() == 1) {
            score.alone = longer(score.alone, recovery.total());
          } else {
            score.mixed = longer(score.mixed, recovery.total());
          }
        }
      }
    }
    purchases += outcome.purchases();
    stored += outcome.stored();
    soldOut += outcome.soldOut();
    transfers += outcome.transfers();
    outcome.violations().forEach(violation -> violations.add(round.waves() + ": " + violation));
  }

  List<String> violations() {
    return violations;
  }

  long purchases() {
    return purchases;
  }

  String totals() {
    return String.format(
        Locale.ROOT,
        "%,d faults over %,d purchases (%,d stored, %,d answers of sold_out, %,d transfer entries), %d violations,"
            + " selling again at most %s after the backlog drained",
        faults,
        purchases,
        stored,
        soldOut,
        transfers,
        violations.size(),
        seconds(afterBacklog));
  }

  String table() {
    StringBuilder table =
        new StringBuilder(
            "| Fault | Runs | Violations | Recovery alone | Slowest in a mix |\n|---|--:|--:|--:|--:|\n");
    scores.forEach(
        (name, score) ->
            table.append(
                String.format(
                    "| %s | %d | %d | %s | %s |\n",
                    name,
                    score.runs,
                    score.violations,
                    seconds(score.alone),
                    seconds(score.mixed))));
    return table.toString();
  }

  private static Duration longer(Duration known, Duration next) {
    return known == null ? next : Comparators.max(known, next);
  }

  static String seconds(Duration time) {
    return time == null ? "" : String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
  }
}
