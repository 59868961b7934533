package dev.sluice.reconciler;

import static dev.sluice.reconciler.Rig.STORES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Stock;
import dev.sluice.ledger.Amendment;
import dev.sluice.ledger.Holds;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeadlinesTest {
  private static final long HOUR = 3_600_000;

  private final Rig rig = new Rig(100_000);
  private final Holds holds = new Holds(STORES.database());

  private static List<ReservationId> ids(Holds.Expired expired) {
    return expired.entries().stream()
        .flatMap(entry -> entry.changes().stream())
        .map(change -> change.reservation().id())
        .toList();
  }

  private long deadlines() {
    return STORES
        .database()
        .jdbi()
        .withHandle(
            handle ->
                handle
                    .select("select count(*) from deadlines where lane = ?", rig.lane)
                    .mapTo(Long.class)
                    .one());
  }

  @Test
  void aHoldExpiresAtItsLatestDeadlineAndNotAMillisecondSooner() {
    Claim plain = rig.held("plain");
    Claim extended = rig.held("extended");
    rig.decide(Command.Kind.CONFIRM, rig.held("paid"));
    long first = rig.stored(plain).expiresAt();
    long later = first + HOUR;
    STORES
        .ledger()
        .decide(rig.lane, new Command(Command.Kind.EXTEND, extended, "test", later, null));

    assertThat(ids(holds.expire(rig.lane, first - 1))).isEmpty();
    assertThat(ids(holds.expire(rig.lane, first))).containsExactly(plain.id());
    assertThat(ids(holds.expire(rig.lane, later - 1))).isEmpty();
    assertThat(ids(holds.expire(rig.lane, later))).containsExactly(extended.id());

    assertThat(STORES.sales().stock(rig.sale)).containsExactly(new Stock(100_000, 0, 1));
    assertThat(deadlines()).isZero();
  }

  @Test
  void manyHoldsWithOneDeadlineExpireInSeveralTransactions() {
    List<Claim> claims = rig.holdMany(6_000);
    long due = rig.stored(claims.get(0)).expiresAt();

    Holds.Expired first = holds.expire(rig.lane, due);
    Holds.Expired second = holds.expire(rig.lane, due);

    assertThat(List.of(first.more(), second.more())).containsExactly(true, false);
    assertThat(List.of(ids(first).size(), ids(second).size())).containsExactly(5_000, 1_000);
    assertThat(STORES.sales().stock(rig.sale)).containsExactly(new Stock(100_000, 0, 0));
  }

  @Test
  void archivingDropsTheDeadlinesOfHoldsThatWerePaid() {
    rig.decide(Command.Kind.CONFIRM, rig.held("paid"));
    rig.amend(rules -> new Rules(1_000, 2_000, false, false, 0, 1, List.of(0), 600, 3_600, false));
    assertThat(deadlines()).isOne();

    Amendment.make(STORES.database(), rig.sale.id(), Entry.Cause.RULES, "test", Amendment::archive);

    assertThat(deadlines()).isZero();
  }
}
