package dev.sluice.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Ids;
import dev.sluice.common.model.Line;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Sale;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Settings;
import dev.sluice.ledger.Amendment;
import dev.sluice.ledger.Ledger;
import dev.sluice.ledger.Reservations;
import dev.sluice.ledger.SaleDraft;
import dev.sluice.ledger.SaleMaker;
import dev.sluice.local.SharedStack;
import dev.sluice.reserver.Gate;
import dev.sluice.reserver.Inspection;
import dev.sluice.reserver.Totals;
import dev.sluice.reserver.Verdict;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A sale of its own on the shared stores, with no role running: a test makes every move itself. */
final class Rig {
  static final Stores STORES = stores();

  private static final AtomicInteger SALES = new AtomicInteger();

  final Sale sale;
  final long lane;
  final Gate gate;

  Rig(int limit, List<Integer> itemLimits, List<Integer> stock) {
    String id = "sale-" + SALES.incrementAndGet();
    List<String> skus =
        IntStream.range(0, stock.size())
            .mapToObj(item -> String.valueOf((char) ('a' + item)))
            .toList();
    Rules rules = new Rules(1_000, 0, false, false, 0, limit, itemLimits, 600, 3_600, false);
    new SaleMaker(STORES.database())
        .put(new SaleDraft(id, skus, stock, 1, false, rules), "test", old -> {});
    sale = STORES.sales().get(id).sale();
    lane = sale.key();
    gate = STORES.redis().gate(lane);
    rebuild().ensureOpen(lane);
    new CatalogKeeper(STORES).sync();
  }

  Rig(int stock) {
    this(1, List.of(0), List.of(stock));
  }

  static Rebuild rebuild() {
    return new Rebuild(STORES, Duration.ofSeconds(30));
  }

  static String redis(String... words) {
    return SharedStack.get().redisServer().command(words);
  }

  String key(String name) {
    return "repair:{" + lane + "}:" + name;
  }

  Rules rules() {
    return STORES.sales().get(sale.id()).rules();
  }

  /** A claim for units of each item in turn. */
  Claim claim(String buyer, String key, int... quantities) {
    return claim(rules(), buyer, key, quantities);
  }

  private Claim claim(Rules rules, String buyer, String key, int... quantities) {
    Ids ids = new Ids();
    List<Line> lines =
        IntStream.range(0, quantities.length)
            .filter(item -> quantities[item] > 0)
            .mapToObj(item -> new Line(item, quantities[item], rules.itemLimits().get(item)))
            .toList();
    return new Claim(
        ids.reservation(ids.buyer(sale, buyer), key),
        buyer,
        lines,
        null,
        rules.limit(),
        600,
        1_000);
  }

  Claim claim(String buyer) {
    return claim(buyer, "k", 1);
  }

  Totals totals() {
    return Async.join(gate.totals());
  }

  List<Verdict> atGate(Claim... claims) {
    return ((Gate.Judged) Async.join(gate.claim(totals().terms(), true, List.of(claims))))
        .verdicts();
  }

  Reservation record(Claim claim) {
    return Async.join(gate.read(null, List.of(claim.id()), List.of())).records().get(claim.id());
  }

  Reservation stored(Claim claim) {
    return new Reservations(STORES.database()).find(lane, List.of(claim.id())).get(claim.id());
  }

  /** Commits, and leaves the gate as it is. */
  List<Entry> decide(Command.Kind kind, Claim claim) {
    return STORES.ledger().decide(lane, Command.of(kind, claim, "test"));
  }

  Claim held(String buyer) {
    Claim claim = claim(buyer);
    assertThat(atGate(claim)).containsExactly(Verdict.QUEUED);
    STORES.deliver(decide(Command.Kind.RESERVE, claim));
    return claim;
  }

  /** Holds a unit for each of this many new buyers, in one transaction. */
  List<Claim> holdMany(int buyers) {
    Rules rules = rules();
    List<Claim> claims =
        IntStream.range(0, buyers).mapToObj(i -> claim(rules, "many" + i, "k", 1)).toList();
    List<Command> commands =
        Lists.transform(claims, claim -> Command.of(Command.Kind.RESERVE, claim, "test"));
    STORES.deliver(
        STORES
            .ledger()
            .decide(List.of(), List.of(new Ledger.Parcel<>("", lane, commands)), none -> {}));
    return claims;
  }

  void amend(UnaryOperator<Rules> change) {
    STORES.deliver(
        Amendment.make(
            STORES.database(),
            sale.id(),
            Entry.Cause.RULES,
            "test",
            it -> it.rules(change.apply(it.stored().rules()))));
  }

  void resize(int delta) {
    STORES.deliver(
        STORES
            .ledger()
            .post(
                List.of(lane),
                Entry.Cause.RESTOCK,
                "test",
                posting -> {
                  posting.loadStock(List.of(0));
                  posting.book(lane).resize(0, delta);
                }));
  }

  Inspection inspect() {
    return STORES.inspect(lane);
  }

  AuditReport audit(boolean dryRun) {
    return new Audit(STORES).run(sale.id(), dryRun, "test");
  }

  static Settings settings(String namespace) {
    Map<String, String> environment = new HashMap<>(SharedStack.get().environment());
    environment.putAll(Map.of("SLUICE_NAMESPACE", namespace, "SLUICE_KAFKA_PARTITIONS", "1"));
    return new Settings(environment);
  }

  private static Stores stores() {
    Migration.run(settings("repair"));
    return new Stores(settings("repair"), new Metrics(), "test");
  }
}
