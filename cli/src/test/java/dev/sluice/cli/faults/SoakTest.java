package dev.sluice.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Every fault, alone and in seeded mixes. docs/guarantees.md lists the properties that size it. */
@Tag("soak")
class SoakTest {
  private final long seed = Long.getLong("soak.seed", new Random().nextInt(1_000_000));
  private final int faults = Integer.getInteger("soak.faults", 200);
  private final long purchases = Long.getLong("soak.purchases", 2_000_000);
  private final int rate = Integer.getInteger("soak.rate", 2500);
  private final Pattern only = Pattern.compile(System.getProperty("soak.only", ""));
  private final boolean alone = Boolean.parseBoolean(System.getProperty("soak.alone", "true"));
  private final Stopwatch clock = Stopwatch.createStarted();

  @Test
  @Timeout(value = 24, unit = TimeUnit.HOURS)
  void noFaultBreaksAGuarantee() throws IOException {
    List<Fault> chosen =
        Fault.all().stream().filter(fault -> only.matcher(fault.name()).find()).toList();
    assertThat(chosen).as("the faults that match soak.only").isNotEmpty();
    SoakPlan plan = new SoakPlan(chosen, faults, alone, seed);
    say("seed " + seed + ": " + plan.faults() + " faults in " + plan.rounds().size() + " rounds");
    Scoreboard board = new Scoreboard(chosen);
    SplittableRandom random = new SplittableRandom(seed);
    int left = plan.faults();
    for (Topology topology : plan.rounds().keySet()) {
      Rig rig = null;
      try {
        for (List<List<Fault>> waves : plan.rounds().get(topology)) {
          rig = rig != null ? rig : Rig.ofSevenProcesses(topology);
          int here = waves.stream().mapToInt(List::size).sum();
          int quota = (int) ((purchases - board.purchases()) * here / left);
          left -= here;
          if (!play(new Round(waves, random.nextLong(), quota, rate, false), rig, board)) {
            // What is left broken must not be blamed on the next round.
            rig.close();
            rig = null;
          }
        }
      } finally {
        if (rig != null) {
          rig.close();
        }
      }
    }
    String report =
        board.table()
            + "\nSeed "
            + seed
            + ": "
            + board.totals()
            + ", in "
            + clock.elapsed().toMinutes()
            + " minutes.\n";
    Files.writeString(Path.of("target", "soak.md"), report);
    System.out.println("\n" + report);
    assertThat(board.violations()).as("violations with -Dsoak.seed=%d", seed).isEmpty();
  }

  private boolean play(Round round, Rig rig, Scoreboard board) {
    say(rig.namespace() + " " + round.waves());
    Round.Outcome outcome;
    try {
      outcome = round.run(rig);
    } catch (RuntimeException | AssertionError e) {
      e.printStackTrace(System.out);
      outcome = new Round.Outcome(List.of(), 0, 0, 0, 0, List.of("the round broke off: " + e));
    }
    board.add(round, outcome);
    outcome.violations().forEach(violation -> say("  VIOLATION " + violation));
    say(
        "  recovered in "
            + outcome.recoveries().stream().map(Recovery::total).map(Scoreboard::seconds).toList()
            + "; so far "
            + board.totals());
    return outcome.violations().isEmpty();
  }

  private void say(String line) {
    System.out.printf(
        "[soak %d:%02d] %s%n", clock.elapsed().toMinutes(), clock.elapsed().toSecondsPart(), line);
  }
}
