package dev.sluice.cli.rehearse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.cli.rehearse.check.Books;
import dev.sluice.cli.rehearse.check.Books.Booking;
import dev.sluice.cli.rehearse.check.Books.Counts;
import dev.sluice.cli.rehearse.check.Books.GateFigures;
import dev.sluice.cli.rehearse.check.Books.Notice;
import dev.sluice.cli.rehearse.check.Books.Step;
import dev.sluice.cli.rehearse.check.Evidence;
import dev.sluice.cli.rehearse.check.Loss;
import dev.sluice.cli.rehearse.check.Offer;
import dev.sluice.cli.rehearse.check.Purchase;
import dev.sluice.cli.rehearse.crowd.Crowd;
import dev.sluice.cli.sale.AdminClient;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.common.model.Json;
import dev.sluice.common.runtime.Async;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One sale with its crowd, from its creation to the evidence of how it went. */
public final class Rehearsal implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Rehearsal.class);
  private static final Duration LOOK_EVERY = Duration.ofMillis(100);
  private static final Duration KEEPING_UP = Duration.ofSeconds(1);
  private static final int LATECOMERS = 16;

  private final AdminClient admin;
  private final Offer offer;
  private final Duration patience;
  private final Crowd crowd;
  private final LedgerReader ledger;
  private final GateReader gates;
  private final TopicsReader topics;

  /**
   * Creates the sale, open and marked as a rehearsal.
   *
   * @param patience how long to wait, beyond the holds, while nothing moves
   */
  public Rehearsal(Venue venue, Offer offer, long seed, Duration patience) {
    this.offer = offer;
    this.patience = patience.plusSeconds(offer.holdSeconds());
    admin = venue.admin();
    topics = new TopicsReader(venue.stores().kafka(), offer.sale());
    admin.call("PUT", AdminClient.path(offer.sale()), body(offer));
    ledger = new LedgerReader(admin, offer);
    gates = new GateReader(venue, offer);
    crowd = venue.crowd(offer, seed);
  }

  private static ObjectNode body(Offer offer) {
    ObjectNode sale =
        Json.object()
            .put("rehearsal", true)
            .put("starts_at", "now")
            // So that a run which is cut short leaves a sale that is archived by itself.
            .put("ends_at", Instant.now().plus(Duration.ofDays(1)).toString())
            .put("limit_per_buyer", offer.limitPerBuyer())
            .put("hold_seconds", offer.holdSeconds())
            .put("max_hold_seconds", offer.holdSeconds() * 2)
            .put("lanes", offer.lanes());
    ArrayNode items = sale.putArray("items");
    for (int item = 0; item < offer.items(); item++) {
      items
          .addObject()
          .put("sku", Offer.sku(item))
          .put("stock", offer.stock())
          .put("limit_per_buyer", offer.limitPerItem());
    }
    return sale;
  }

  public Offer offer() {
    return offer;
  }

  public Crowd crowd() {
    return crowd;
  }

  public GateReader gates() {
    return gates;
  }

  /** Waits for the crowd to go, or to get stuck, and tells how many purchases are answered. */
  public void awaitCrowd(LongConsumer answered) {
    waitFor(
        () -> {
          answered.accept(crowd.tally().answered());
          return crowd.gone();
        },
        crowd.tally()::concluded);
  }

  /**
   * Waits until no hold is left and the gates agree with the ledger, and then lets latecomers buy
   * what is free. If that never comes, it returns all the same, and the checkers say what is wrong.
   */
  public void settle() {
    awaitCrowd(answered -> {});
    if (awaitRest()) {
      var unused =
          crowd.probe((int) Math.min(LATECOMERS, ledger.counters().get(0).available()), true);
      awaitCrowd(answered -> {});
      awaitRest();
    }
  }

  /**
   * Reads the books of a sale that has settled.
   *
   * @param healthy whether the run had no fault
   */
  public Evidence evidence(List<Integer> stockChanges, Set<Loss> losses, boolean healthy) {
    List<Purchase> history = crowd.history();
    List<Booking> rows = ledger.rows();
    List<Step> journal = ledger.journal();
    Set<Notice> awaited = new HashSet<>();
    rows.forEach(row -> awaited.add(new Notice(row.id(), row.version(), row.stage())));
    waitFor(
        () -> {
          topics.events().forEach(awaited::remove);
          return awaited.isEmpty() || losses.contains(Loss.LEDGER_COMMITS);
        },
        awaited::size);
    Books books =
        new Books(
            rows,
            ledger.counters(),
            journal,
            gates.figures(),
            topics.events(),
            topics.confirmsLogged());
    boolean timed = healthy && slowestVerdict().compareTo(KEEPING_UP) <= 0;
    return new Evidence(offer, history, stockChanges, books, losses, timed);
  }

  /** The longest that a purchase was queued. It is known once the evidence has been read. */
  public Duration slowestVerdict() {
    return ledger.slowestVerdict();
  }

  /** Ends the sale and frees its memory in Redis. The ledger keeps it. */
  @Override
  public void close() {
    crowd.close();
    String path = AdminClient.path(offer.sale());
    try {
      admin.call(
          "PATCH",
          path,
          Json.object().put("ends_at", admin.get(path).required("server_time").asText()));
      admin.call("POST", path + "/archive", Json.object());
    } catch (Failure e) {
      LOG.warn("The sale {} was not archived: {}", offer.sale(), e.getMessage());
    }
  }

  @CanIgnoreReturnValue
  private boolean awaitRest() {
    return waitFor(this::atRest, () -> ledger.counters().hashCode());
  }

  private boolean atRest() {
    List<GateFigures> lanes = gates.figures();
    List<Counts> counters = ledger.counters();
    for (int item = 0; item < counters.size(); item++) {
      int which = item;
      long free = lanes.stream().mapToLong(lane -> lane.free().get(which)).sum();
      if (counters.get(item).held() > 0 || free != counters.get(item).available()) {
        return false;
      }
    }
    return lanes.stream().allMatch(lane -> lane.open() && lane.claims() == 0);
  }

  /**
   * Waits for as long as the figure keeps changing, and returns whether the condition came true.
   */
  @CanIgnoreReturnValue
  private boolean waitFor(BooleanSupplier condition, LongSupplier progress) {
    Stopwatch idle = Stopwatch.createStarted();
    long last = Long.MIN_VALUE;
    while (!condition.getAsBoolean()) {
      long now = progress.getAsLong();
      if (now != last) {
        last = now;
        idle.reset().start();
      } else if (idle.elapsed().compareTo(patience) > 0) {
        return false;
      }
      Async.sleep(LOOK_EVERY);
    }
    return true;
  }
}
