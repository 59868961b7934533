package dev.sluice.reconciler;

import static dev.sluice.reconciler.Rig.STORES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Status;
import dev.sluice.common.runtime.Async;
import dev.sluice.reserver.Follower;
import dev.sluice.reserver.Gate;
import dev.sluice.reserver.GateScans;
import dev.sluice.reserver.Inspection;
import dev.sluice.reserver.Terms;
import dev.sluice.reserver.Unavailable;
import dev.sluice.reserver.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GateRulesTest {
  private static Follower.Pushed push(Rig rig, Entry entry) {
    return Async.join(STORES.follower(rig.lane).push(entry));
  }

  @Test
  void callsThatGatherShareOneScriptCallAndABrokenGateSpoilsNoOther() {
    List<Rig> rigs = List.of(new Rig(1), new Rig(1), new Rig(1), new Rig(0), new Rig(1));
    List<Terms> terms = rigs.stream().map(rig -> rig.totals().terms()).toList();
    List<Claim> claims = rigs.stream().map(rig -> rig.claim("x")).toList();
    rigs.get(0).atGate(rigs.get(0).claim("first"));
    Rig.redis("SET", rigs.get(2).key("records"), "oops");
    Rig.redis("CONFIG", "RESETSTAT");

    Rig.redis("CLIENT", "PAUSE", "1500", "WRITE");
    List<CompletableFuture<String>> answers = new ArrayList<>();
    for (int i = 0; i < rigs.size(); i++) {
      answers.add(
          rigs.get(i)
              .gate
              .claim(terms.get(i), true, List.of(claims.get(i)))
              .handle(
                  (judged, failure) ->
                      failure == null
                          ? ((Gate.Judged) judged).verdicts().toString()
                          : Async.describe(failure)));
    }
    Rig.redis("CLIENT", "UNPAUSE");

    assertThat(Async.joinAll(answers.stream()))
        .containsExactly("[SOLD_OUT]", "[QUEUED]", "the gate is closed", "[SOLD_OUT]", "[QUEUED]");
    assertThat(Rig.redis("INFO", "commandstats")).contains("cmdstat_evalsha:calls=2,");
  }

  @Test
  void entriesApplyOnceAndInOrder() {
    Rig rig = new Rig(5);
    Claim claim = rig.claim("x");
    Entry held = rig.decide(Command.Kind.RESERVE, claim).get(0);
    Entry cancelled = rig.decide(Command.Kind.CANCEL, claim).get(0);
    assertThat(push(rig, cancelled)).isEqualTo(Follower.Pushed.BEHIND);
    assertThat(rig.record(claim)).isNull();
    Stream.of(held, held, cancelled, held, cancelled)
        .forEach(entry -> assertThat(push(rig, entry)).isEqualTo(Follower.Pushed.APPLIED));
    assertThat(rig.record(claim).status()).isEqualTo(Status.CANCELLED);
    assertThat(rig.totals().free(0)).isEqualTo(5);
  }

  @Test
  void anEntryFromAnotherHistoryClosesTheGate() {
    Rig rig = new Rig(5);
    Entry real = rig.decide(Command.Kind.RESERVE, rig.claim("x")).get(0);
    Entry other =
        new Entry(
            real.lane(),
            real.head(),
            real.previousStamp() + 1,
            real.at(),
            real.cause(),
            "test",
            0,
            null,
            real.stock(),
            real.changes());
    assertThat(push(rig, other)).isEqualTo(Follower.Pushed.CLOSED);
    assertThatThrownBy(rig::totals).isInstanceOf(Unavailable.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"meta", "records", "pending", "buyers", "allow", "staged"})
  void aGateThatLacksAKeyIsUnavailableAndNeverSoldOut(String key) {
    Rig rig = new Rig(0);
    Terms terms = rig.totals().terms();
    assertThat(Rig.redis("DEL", rig.key(key))).contains("1");
    assertThatThrownBy(() -> Async.join(rig.gate.claim(terms, true, List.of(rig.claim("x")))))
        .isInstanceOf(Unavailable.class);
    assertThat(rig.inspect().state()).isEqualTo(Inspection.State.CLOSED);
  }

  @Test
  void aGateFromAnotherRedisProcessIsClosed() {
    Rig rig = new Rig(5);
    Rig.redis("HSET", rig.key("meta"), "run_id", "0".repeat(40));
    assertThatThrownBy(rig::totals).isInstanceOf(Unavailable.class);
    assertThat(rig.inspect().open()).isFalse();
  }

  @Test
  void aLeaseKeepsNewStockFromBuyersUntilItEndsAndIsNotRenewed() {
    Rig rig = new Rig(0);
    long before = rig.totals().now();
    Gate.Lease lease = Async.join(rig.gate.lease(true, "", 0));
    assertThat(lease.refusal()).isEqualTo(Verdict.SOLD_OUT);
    assertThat(lease.millis()).isBetween(200L, 250L);
    rig.resize(1);
    assertThat(Async.join(rig.gate.lease(true, "", 0)).refusal()).isNull();
    assertThat(admittedAt(rig, rig.claim("x"))).isGreaterThan(before + lease.millis());
  }

  @Test
  void noLeaseRunsPastTheStart() {
    Rig rig = new Rig(1);
    long start = rig.totals().now() + 1_000;
    STORES
        .database()
        .jdbi()
        .useHandle(
            handle ->
                handle.execute("update sales set starts_at = 'tomorrow' where key = ?", rig.lane));
    rig.amend(old -> new Rules(start, 0, false, false, 0, 1, List.of(0), 600, 3_600, false));
    await()
        .pollInterval(Duration.ofMillis(20))
        .until(() -> Async.join(rig.gate.lease(true, "", 0)).refusal() == null);
    assertThat(Long.parseLong(Rig.redis("HGET", rig.key("meta"), "lease").strip()))
        .isLessThanOrEqualTo(start);
  }

  @Test
  void theListOfBuyersIsReadFromAPlaceOnlyWithinOneEpoch() {
    Rig rig = new Rig(2);
    long first = rig.held("x").id().buyer();
    long second = rig.held("y").id().buyer();
    Gate.Lease whole = Async.join(rig.gate.lease(true, "", 0));
    assertThat(whole.buyers()).containsExactly(first, second);
    assertThat(Async.join(rig.gate.lease(true, whole.epoch(), 1)).buyers()).containsExactly(second);
    Rig.rebuild().run(rig.lane, rig.inspect(), "test");
    assertThat(Async.join(rig.gate.lease(true, whole.epoch(), 2)).buyers())
        .containsExactlyInAnyOrder(first, second);
  }

  @Test
  void withholdingNeverTakesAQueuedBuyersUnitAndEndsWithTheNextEntry() {
    Rig rig = new Rig(3);
    Claim queued = rig.claim("x");
    rig.atGate(queued);
    assertThat(Async.join(rig.gate.upkeep().withhold(rig.totals().head(), Map.of(0, 3))))
        .containsEntry(0, 2);
    assertThat(rig.atGate(rig.claim("y"))).containsExactly(Verdict.SOLD_OUT);
    Head old = rig.totals().head();
    rig.resize(-1);
    assertThatThrownBy(() -> Async.join(rig.gate.upkeep().withhold(old, Map.of(0, 1))))
        .isInstanceOf(Unavailable.class);
    assertThat(rig.atGate(rig.claim("y"), rig.claim("z")))
        .containsExactly(Verdict.QUEUED, Verdict.SOLD_OUT);
    rig.decide(Command.Kind.RESERVE, queued);
    assertThat(rig.stored(queued).status()).isEqualTo(Status.HELD);
  }

  /** Knocks until the claim is made, and returns the time that the gate gave it. */
  static long admittedAt(Rig rig, Claim claim) {
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .until(() -> rig.atGate(claim).get(0) != Verdict.WAIT);
    return Async.join(rig.gate.scans().pending(GateScans.START)).found().stream()
        .filter(pending -> pending.claim().equals(claim))
        .findAny()
        .orElseThrow()
        .since();
  }
}
