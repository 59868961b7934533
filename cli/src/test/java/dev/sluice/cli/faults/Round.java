package dev.sluice.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.rehearse.Rehearsal;
import dev.sluice.cli.rehearse.check.Evidence;
import dev.sluice.cli.rehearse.check.Loss;
import dev.sluice.cli.rehearse.crowd.Crowd;
import dev.sluice.cli.rehearse.crowd.Habits;
import dev.sluice.common.runtime.Async;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two sales under their crowds, hit by one wave of faults after another, and then checked. The
 * faults of a wave overlap.
 *
 * @param purchases the crowds go on until they have sent at least this many
 * @param perSecond purchases, over both sales
 * @param brief whether to save time: outages are short, and nobody walks away, since the last holds
 *     would be spared for ten seconds after a rebuild
 */
record Round(List<List<Fault>> waves, long seed, int purchases, int perSecond, boolean brief) {
  private static final int HOLD_SECONDS = 2;
  private static final int TRIES = 6;

  /**
   * How it went.
   *
   * @param recoveries one for each wave
   * @param stored purchases that have a reservation in the ledger
   */
  record Outcome(
      List<Recovery> recoveries,
      long purchases,
      long stored,
      long soldOut,
      long transfers,
      List<String> violations) {}

  /** A quick round, with each wave's faults given by name. */
  @SafeVarargs
  static Round quick(List<String>... waves) {
    List<List<Fault>> faults =
        Stream.of(waves).map(wave -> wave.stream().map(Fault::named).toList()).toList();
    return new Round(faults, 1, 0, 500, true);
  }

  Outcome run(Rig rig) {
    SplittableRandom random = new SplittableRandom(seed);
    Set<Loss> losses =
        faults().flatMap(fault -> fault.losses().stream()).collect(Collectors.toSet());
    try (Rehearsal ample =
            rig.sale(2, 1_000_000, HOLD_SECONDS, random.nextBoolean() ? 1 : 4, random.nextLong());
        Rehearsal scarce = rig.sale(3, 100, HOLD_SECONDS, 4, random.nextLong());
        Operator operator = new Operator(rig, scarce, random.split())) {
      List<Rehearsal> sales = List.of(ample, scarce);
      ample
          .crowd()
          .start(
              new Crowd.Flow(
                  Integer.MAX_VALUE,
                  perSecond * 2 / 5,
                  perSecond * 2,
                  brief ? new Habits(0.6, 0.3, 0.1) : new Habits(0.3, 0.1, 0.1)));
      scarce
          .crowd()
          .start(
              new Crowd.Flow(
                  Integer.MAX_VALUE,
                  perSecond * 3 / 5,
                  perSecond,
                  brief ? new Habits(0.1, 0.85, 0.05) : new Habits(0.02, 0.05, 0.03)));
      if (losses.contains(Loss.LEDGER_COMMITS)) {
        operator.finish();
      }
      List<Recovery> recoveries = new ArrayList<>();
      for (List<Fault> wave : waves) {
        Waiting.until("the sale runs", () -> new Scene(rig, ample, scarce, random, brief).sells());
        List<Runnable> strikes = new ArrayList<>();
        for (Fault fault : wave) {
          Scene scene = new Scene(rig, ample, scarce, random.split(), brief);
          strikes.add(() -> strike(fault, scene));
        }
        Waiting.sideBySide(strikes.stream());

        recoveries.add(Recovery.after(wave, rig, sales));
      }
      LongSupplier sent =
          () -> sales.stream().mapToLong(sale -> sale.crowd().tally().purchases()).sum();
      while (sent.getAsLong() < purchases) {
        assertThat(Waiting.rises(100, sent)).as("the crowds keep coming").isTrue();
      }
      sales.forEach(sale -> sale.crowd().stop());
      List<Integer> stockChanges = operator.finish();
      Waiting.sideBySide(sales.stream().map(sale -> sale::settle));
      Evidence ofAmple = ample.evidence(List.of(), losses, false);
      Evidence ofScarce = scarce.evidence(stockChanges, losses, false);
      List<String> violations = new ArrayList<>(rig.violations(ample, ofAmple));
      violations.addAll(rig.violations(scarce, ofScarce));
      if (rig.metric("dead_letters_total") > 0) {
        violations.add("a command was set aside as a dead letter");
      }
      return new Outcome(
          recoveries,
          sent.getAsLong(),
          ofAmple.books().rows().size() + ofScarce.books().rows().size(),
          scarce.crowd().tally().answers().getOrDefault("buy: 409 sold_out", 0L),
          ofScarce.books().journal().stream()
              .filter(step -> step.cause().equals("transfer"))
              .count(),
          violations);
    }
  }

  Stream<Fault> faults() {
    return waves.stream().flatMap(List::stream);
  }

  /** Another fault may keep the traffic away that this one needs, so it gets a few tries. */
  private static void strike(Fault fault, Scene scene) {
    for (int tries = 0; tries < TRIES; tries++) {
      Async.sleep(Duration.ofMillis(scene.random().nextInt(500 + 1000 * tries)));
      if (fault.strike().test(scene)) {
        return;
      }
    }
    throw new AssertionError("The fault never fired: " + fault);
  }
}
