package dev.sluice.cli.rehearse.crowd;

import java.util.List;
import java.util.SplittableRandom;

/**
 * What winners do, as shares from 0 to 1. The rest walk away and let the hold expire.
 *
 * @param awkward those who pay at the deadline, pay and cancel at once, extend, or ask for a refund
 */
public record Habits(double pay, double cancel, double awkward) {
  /** What one winner does. */
  enum Plan {
    PAY,
    CANCEL,
    WALK_AWAY,
    PAY_AT_DEADLINE,
    PAY_AND_CANCEL,
    PAY_THEN_REFUND,
    EXTEND_THEN_PAY
  }

  private static final List<Plan> AWKWARD =
      List.of(
          Plan.PAY_AT_DEADLINE, Plan.PAY_AND_CANCEL, Plan.PAY_THEN_REFUND, Plan.EXTEND_THEN_PAY);

  Plan draw(SplittableRandom random) {
    double draw = random.nextDouble();
    if (draw < pay) {
      return Plan.PAY;
    } else if (draw < pay + cancel) {
      return Plan.CANCEL;
    }
    return draw < pay + cancel + awkward
        ? AWKWARD.get(random.nextInt(AWKWARD.size()))
        : Plan.WALK_AWAY;
  }
}
