package dev.sluice.reconciler;

import static dev.sluice.reconciler.Rig.STORES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Stock;
import dev.sluice.ledger.Snapshot;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditTest {
  private static final String CONFIRM_ALL =
      """
      for _, f in ipairs(redis.call('HKEYS', KEYS[1])) do
        local v = redis.call('HGET', KEYS[1], f)
        if #f == 8 then redis.call('HSET', KEYS[1], f, v:sub(1, 18) .. string.char(2) .. v:sub(20)) end
      end
      """;

  private static void sql(Rig rig, String statement) {
    int rows =
        STORES
            .database()
            .jdbi()
            .withHandle(handle -> handle.execute(statement + " where lane = ?", rig.lane));
    assertThat(rows).isPositive();
  }

  private static void lua(Rig rig, String key, String script) {
    Rig.redis("EVAL", script, "1", rig.key(key));
  }

  private static void assertFoundAndRepaired(Rig rig, String kind) {
    assertThat(rig.audit(true).findings()).extracting(Finding::kind).contains(kind);
    AuditReport repair = rig.audit(false);
    assertThat(List.of(repair.repairedAny(), repair.driftRemains())).containsExactly(true, false);
    assertThat(rig.audit(true).findings()).isEmpty();
  }

  @Test
  void workInFlightIsNotDrift() {
    Rig rig = new Rig(10);
    Claim held = rig.held("held");
    Claim decided = rig.claim("decided");
    rig.atGate(decided, rig.claim("queued"));
    rig.decide(Command.Kind.RESERVE, decided);
    rig.decide(Command.Kind.CANCEL, held);
    rig.decide(Command.Kind.RESERVE, rig.claim("unseen"));
    assertThat(rig.totals().head().version()).isEqualTo(2);
    assertThat(rig.audit(true).findings()).isEmpty();
  }

  @Test
  void aLaneThatOutgrowsItsAuditIsNotScannedToItsEndAndEveryOldRecordIsCheckedAllTheSame() {
    Rig rig = new Rig(100_000);
    IntStream.range(0, 10).forEach(i -> rig.held("old" + i));
    lua(rig, "records", CONFIRM_ALL);
    Pace pace = new Pace(rig.gate);
    LedgerCopy copy =
        Snapshot.read(STORES.database(), rig.lane, snapshot -> new LedgerCopy(snapshot, pace));
    rig.holdMany(10 * Bounds.CHUNK);
    Rig.redis("CONFIG", "RESETSTAT");

    List<Finding> findings = new RecordsCheck(STORES, rig.sale, rig.lane, copy, pace).run();

    assertThat(findings).hasSize(10).allMatch(finding -> finding.kind().equals("record"));
    assertThat(Rig.redis("INFO", "commandstats")).containsPattern("cmdstat_hscan:calls=[2-5],");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          available | meta    | redis.call('HINCRBY', KEYS[1], 'available:0', 3)
          pending   | meta    | redis.call('HINCRBY', KEYS[1], 'pending:0', 2)
          rules     | meta    | local r = redis.call('HGET', KEYS[1], 'rules') redis.call('HSET', KEYS[1], 'rules', r:sub(1, 24) .. string.char(1) .. r:sub(26))
          buyers    | buyers  | redis.call('SET', KEYS[1], '-')
          allow_list | allow  | redis.call('HSET', KEYS[1], 'ab', 'abcdefgh')
          record    | records | redis.call('HSET', KEYS[1], 'abcdefgh', 'junk')
          record    | records | for _, f in ipairs(redis.call('HKEYS', KEYS[1])) do if #f == 8 then redis.call('HDEL', KEYS[1], f) end end
          gate_closed | meta  | redis.call('HSET', KEYS[1], 'head', 'abcdefghijklmnopqrst')
          """)
  void anEditedGateIsFoundAndRepaired(String kind, String key, String edit) {
    Rig rig = new Rig(10);
    Claim held = rig.held("x");
    lua(rig, key, edit);
    assertFoundAndRepaired(rig, kind);
    assertThat(rig.record(held)).isEqualTo(rig.stored(held));
    assertThat(rig.totals().free(0)).isEqualTo(9);
    assertThat(rig.rules().paused()).as("an edit is not a lost commit").isFalse();
  }

  @Test
  void aRecordWhoseStatusWasEditedIsFoundAndRepaired() {
    Rig rig = new Rig(10);
    Claim held = rig.held("x");
    lua(rig, "records", CONFIRM_ALL);

    assertFoundAndRepaired(rig, "record");

    assertThat(rig.record(held)).isEqualTo(rig.stored(held));
  }

  @ParameterizedTest
  @CsvSource({
    "ledger_held, held = 0",
    "ledger_confirmed, confirmed = 4",
    "ledger_stock, stock = 99"
  })
  void anEditedCounterIsFoundAndRepaired(String kind, String edit) {
    Rig rig = new Rig(10);
    rig.held("x");
    sql(rig, "update stock set " + edit);
    assertFoundAndRepaired(rig, kind);
    assertThat(STORES.sales().stock(rig.sale)).containsExactly(new Stock(10, 1, 0));
  }

  @Test
  void anEditedCounterIsNeverSoldFrom() {
    Rig rig = new Rig(1);
    rig.held("x");
    sql(rig, "update stock set held = 0");
    Claim second = rig.claim("y");
    rig.decide(Command.Kind.RESERVE, second);
    assertThat(rig.stored(second).reason()).isEqualTo(Code.SOLD_OUT);
  }

  @Test
  void reservationsBeyondTheStockPauseTheSaleAndStayAFinding() {
    Rig rig = new Rig(2);
    Claim held = rig.held("x");
    sql(rig, "update reservations set lines = '{0,3,0}'");
    AuditReport report = rig.audit(false);
    assertThat(report.driftRemains()).isTrue();
    assertThat(report.findings())
        .contains(new Finding(rig.sale.id(), 0, "a", "oversold", 2L, 3L, false));
    assertThat(rig.totals().terms().rules().paused()).isTrue();

    STORES.deliver(rig.decide(Command.Kind.REFUND, held));
    assertThat(rig.audit(true).findings()).isEmpty();
    assertThat(rig.totals().free(0)).isEqualTo(2);
  }
}
