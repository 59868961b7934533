package dev.sluice.reconciler;

import com.codahale.metrics.Counter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Lane;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.queue.CommandSender;
import dev.sluice.common.queue.KafkaSettings;
import dev.sluice.common.queue.Marks;
import dev.sluice.common.runtime.Async;
import dev.sluice.ledger.Reservations;
import dev.sluice.reserver.Gate;
import dev.sluice.reserver.GateScans;
import dev.sluice.reserver.Inspection;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Sends again the claims whose command never reached the ledger: its gateway died, or Kafka lost
 * it. Only a claim that is older than a passed mark qualifies, so this never adds to a backlog.
 */
final class Resender {
  static final Duration PAUSE = Duration.ofMillis(500);

  /** By then a claim's gateway has either sent it or given up. */
  private static final long SENT_WITHIN_MILLIS = KafkaSettings.SEND_TIMEOUT.toMillis() + 500;

  private final Stores stores;
  private final CommandSender sender;
  private final Rebuild rebuild;
  private final Repairs repairs;
  private final Marks marks;
  private final Counter resent;
  private final Map<Long, String> places = new ConcurrentHashMap<>();
  private final Map<Long, Long> youngUntil = new ConcurrentHashMap<>();
  private final Map<Long, Long> resentAt = new HashMap<>();
  private volatile long oldestMillis;

  Resender(Stores stores, CommandSender sender, Rebuild rebuild, Repairs repairs) {
    this.stores = stores;
    this.sender = sender;
    this.rebuild = rebuild;
    this.repairs = repairs;
    marks = stores.marks();
    resent = stores.metrics().counter("claims_resent_total");
    stores.metrics().gauge("oldest_pending_claim_seconds", () -> oldestMillis / 1000.0);
  }

  /** Three clocks are in play, so every time is turned into one on this process's own. */
  void pass(List<Lane> lanes) {
    Set<Long> ids = Set.copyOf(Lists.transform(lanes, Lane::id));
    places.keySet().retainAll(ids);
    resentAt.keySet().retainAll(ids);
    youngUntil.values().removeIf(until -> until <= millis());
    Map<Lane, CompletableFuture<Long>> ages =
        Maps.toMap(
            Iterables.filter(lanes, lane -> !youngUntil.containsKey(lane.id())),
            this::oldestOnPage);
    Map<Lane, Long> old = new HashMap<>();
    ages.forEach((lane, age) -> old.put(lane, Async.join(age.exceptionally(closed -> 0L))));
    oldestMillis = old.values().stream().mapToLong(Long::longValue).max().orElse(0);
    old.values().removeIf(age -> age < SENT_WITHIN_MILLIS);
    if (old.isEmpty()) {
      return;
    }
    long asked = millis();
    Marks.Passed passed =
        marks.advance(old.keySet().stream().map(Lane::partition).distinct().toList());
    for (Lane lane : old.keySet()) {
      Long mark = passed.decided().get(lane.partition());
      if (mark != null) {
        long decided = asked - (passed.now() - mark);
        if (decided > resentAt.getOrDefault(lane.id(), Long.MIN_VALUE)) {
          resend(lane, decided - SENT_WITHIN_MILLIS);
        }
      }
    }
  }

  /**
   * One page a pass, moving on each time. If that page has all the claims, as it does without a
   * backlog, the lane is left alone until the oldest of them could be due.
   */
  private CompletableFuture<Long> oldestOnPage(Lane lane) {
    Gate gate = stores.redis().gate(lane.id());
    String place = places.getOrDefault(lane.id(), GateScans.START);
    long asked = millis();
    return gate.scans()
        .pending(place)
        .thenCombine(
            gate.upkeep().inspect(),
            (page, seen) -> {
              places.put(lane.id(), page.next());
              long age =
                  page.unreadable().isEmpty()
                      ? page.found().stream()
                          .mapToLong(claim -> seen.now() - claim.since())
                          .max()
                          .orElse(0)
                      : SENT_WITHIN_MILLIS;
              if (place.equals(GateScans.START) && page.last()) {
                youngUntil.put(lane.id(), asked + SENT_WITHIN_MILLIS - Math.max(age, 0));
              }
              return age;
            });
  }

  private void resend(Lane lane, long madeBefore) {
    Inspection seen = stores.inspect(lane.id());
    long cutoff = seen.now() - (millis() - madeBefore);
    GateScans scans = stores.redis().gate(lane.id()).scans();
    GateScans.each(
        scans::pending,
        page -> {
          List<Claim> stale =
              page.found().stream()
                  .filter(claim -> claim.since() < cutoff)
                  .map(GateScans.Pending::claim)
                  .toList();
          if (!page.unreadable().isEmpty() || (!stale.isEmpty() && !send(lane, stale))) {
            repairs.start(lane.id(), () -> rebuild.run(lane.id(), seen, "pending_claims"));
          }
        });
  }

  /** Returns false if the gate goes on calling a claim pending that the ledger has decided. */
  private boolean send(Lane lane, List<Claim> stale) {
    Set<ReservationId> decided =
        new Reservations(stores.database())
            .find(lane.id(), Lists.transform(stale, Claim::id))
            .keySet();
    List<Command> commands =
        stale.stream()
            .filter(claim -> !decided.contains(claim.id()))
            .map(claim -> Command.of(Command.Kind.RESERVE, claim, Reconciler.ACTOR))
            .toList();
    if (!commands.isEmpty()) {
      Async.joinAll(
          Lists.partition(commands, CommandSender.MAX_COMMANDS).stream()
              .map(part -> sender.send(lane, part, false)));
      resentAt.put(lane.id(), millis());
      resent.inc(commands.size());
    }
    if (decided.isEmpty()) {
      return true;
    }
    stores.follower(lane.id()).catchUp();
    return !Async.join(stores.redis().gate(lane.id()).scans().anyPending(decided));
  }

  private static long millis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
