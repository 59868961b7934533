package dev.sluice.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Status;
import dev.sluice.ledger.Ledger;
import dev.sluice.reserver.Verdict;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Admission is decided twice, in Lua and in Java. One table holds both to the same answers. */
class AdmissionTest {
  /** A purchase is buyer/key=quantities, with a quantity for each item in turn. */
  private static final String SCENARIOS =
      """
      # stock | limit | item limits | purchases | outcomes
      1   | 1 | 0   | x/1=1 y/1=1                   | ok sold_out
      0   | 1 | 0   | x/1=1                         | sold_out
      3   | 5 | 0   | x/1=2 y/1=2 z/1=1             | ok insufficient_stock ok
      9   | 1 | 0   | x/1=1 x/2=1                   | ok limit_reached
      9   | 1 | 0   | x/1=1 x/1=1 y/1=1             | ok ok ok
      1   | 1 | 0   | x/1=1 x/1=1 x/2=1             | ok ok limit_reached
      0   | 1 | 0   | x/1=2                         | limit_reached
      9   | 3 | 0   | x/1=2 x/2=2 x/3=1 x/4=1       | ok limit_reached ok limit_reached
      9 9 | 5 | 1 0 | x/1=1,1 x/2=1,1 x/3=0,3       | ok limit_reached ok
      9 9 | 5 | 0 2 | x/1=0,3 x/2=3,2 x/3=1,0       | limit_reached ok limit_reached
      9 9 | 3 | 0 0 | x/1=2,2 x/2=1,2               | limit_reached ok
      1 0 | 5 | 0 0 | x/1=1,1 y/1=1,0               | sold_out ok
      1 0 | 5 | 0 0 | x/1=2,1                       | sold_out
      0 1 | 5 | 0 0 | x/1=1,2                       | sold_out
      2 1 | 5 | 0 0 | x/1=1,2 y/1=2,1 z/1=0,1       | insufficient_stock ok sold_out
      0 9 | 5 | 0 1 | x/1=1,2                       | limit_reached
      999 | 999 | 0 | x/1=300 x/2=699 x/3=1 y/1=1   | ok ok limit_reached sold_out
      """;

  @ParameterizedTest(name = "{3}")
  @CsvSource(delimiter = '|', textBlock = SCENARIOS)
  void theGateAndTheLedgerAgree(
      String stock, int limit, String itemLimits, String purchases, String outcomes) {
    List<String> expected = List.of(outcomes.split(" "));
    Rig together = new Rig(limit, numbers(itemLimits), numbers(stock));
    Claim[] batch = claims(together, purchases);
    assertThat(together.atGate(batch))
        .as("the gate, in one call")
        .extracting(AdmissionTest::word)
        .isEqualTo(expected);
    List<Command> commands =
        Stream.of(batch).map(claim -> Command.of(Command.Kind.RESERVE, claim, "test")).toList();
    Rig.STORES
        .ledger()
        .decide(
            List.of(), List.of(new Ledger.Parcel<>("batch", together.lane, commands)), none -> {});
    assertThat(batch)
        .as("the ledger, in one batch")
        .extracting(claim -> word(together.stored(claim)))
        .isEqualTo(expected);

    Rig singly = new Rig(limit, numbers(itemLimits), numbers(stock));
    Claim[] claims = claims(singly, purchases);
    for (int i = 0; i < claims.length; i++) {
      assertThat(word(singly.atGate(claims[i]).get(0)))
          .as("the gate, purchase %d", i)
          .isEqualTo(expected.get(i));
      Rig.STORES.deliver(singly.decide(Command.Kind.RESERVE, claims[i]));
      assertThat(word(singly.stored(claims[i])))
          .as("the ledger, purchase %d", i)
          .isEqualTo(expected.get(i));
    }
    assertThat(singly.audit(true).findings()).isEmpty();
  }

  @Test
  void theLedgerHonoursAClaimThatWasMadeBeforeTheRulesChanged() {
    Rig rig = new Rig(3, List.of(0), List.of(5));
    Claim early = rig.claim("x", "k", 3);
    assertThat(rig.atGate(early)).containsExactly(Verdict.QUEUED);
    rig.amend(
        old -> new Rules(old.startsAt(), 2_000, true, true, 0, 1, List.of(1), 600, 3_600, false));
    assertThat(rig.atGate(rig.claim("y"))).containsExactly(Verdict.PAUSED);
    rig.decide(Command.Kind.RESERVE, early);
    assertThat(rig.stored(early).status()).isEqualTo(Status.HELD);
  }

  private static List<Integer> numbers(String text) {
    return Stream.of(text.split(" ")).map(Integer::valueOf).toList();
  }

  private static Claim[] claims(Rig rig, String purchases) {
    return Stream.of(purchases.split(" "))
        .map(purchase -> purchase.split("[/=]"))
        .map(
            parts ->
                rig.claim(
                    parts[0],
                    parts[1],
                    Stream.of(parts[2].split(",")).mapToInt(Integer::parseInt).toArray()))
        .toArray(Claim[]::new);
  }

  private static String word(Verdict verdict) {
    return verdict == Verdict.QUEUED || verdict == Verdict.REPLAY ? "ok" : verdict.refusal().wire();
  }

  private static String word(Reservation reservation) {
    return reservation.status() == Status.HELD ? "ok" : reservation.reason().wire();
  }
}
