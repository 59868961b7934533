package dev.sluice.cli.rehearse.check;

import dev.sluice.cli.rehearse.check.Books.Booking;
import dev.sluice.cli.rehearse.check.Books.Counts;
import dev.sluice.cli.rehearse.check.Books.GateFigures;
import dev.sluice.cli.rehearse.check.Books.Move;
import dev.sluice.cli.rehearse.check.Books.Notice;
import dev.sluice.cli.rehearse.check.Books.Step;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps consistent books of whatever a test says happened, allowed or not, and lets it tamper. */
final class Story {
  static final long DEADLINE = 10_000;
  private static final Offer OFFER = new Offer("story", 1, 3, 2, 2, 5, 1);

  final List<Purchase> history = new ArrayList<>();
  final Map<String, Booking> rows = new LinkedHashMap<>();
  final List<Step> journal = new ArrayList<>();
  final List<Notice> events = new ArrayList<>();
  final Map<String, Long> confirmsLogged = new HashMap<>();
  final List<Integer> stockChanges = new ArrayList<>();
  final Set<Loss> losses = EnumSet.noneOf(Loss.class);
  Counts counts = new Counts(3, 3, 0, 0);
  GateFigures gate;
  long now = DEADLINE;

  Story() {
    journal.add(
        new Step(
            0, 1, 0, "create", List.of(new Move(0, new Counts(0, 0, 0, 0), counts)), List.of()));
  }

  Purchase asks(int buyer, int units) {
    Purchase purchase = new Purchase(history.size(), buyer, new Basket(List.of(units)), false);
    history.add(purchase);
    return purchase;
  }

  Purchase wins(int buyer, int units, Stage... stages) {
    Purchase purchase = asks(buyer, units);
    tell(purchase, Call.BUY, 202, Stage.QUEUED);
    decide(purchase, stages);
    return purchase;
  }

  void tell(Purchase purchase, Call call, int status, Stage stage) {
    purchase.heard(
        new Heard(call, status, status == 409 ? "conflict" : "", "id-" + purchase.number(), stage));
  }

  void refuse(Purchase purchase, Call call, int status, String code) {
    purchase.heard(new Heard(call, status, code, null, null));
  }

  void decide(Purchase purchase, Stage... stages) {
    String id = "id-" + purchase.number();
    Stage before = Stage.QUEUED;
    int version = 0;
    for (Stage stage : stages) {
      Booking booking =
          new Booking(
              id,
              purchase.number(),
              purchase.buyer(),
              purchase.basket(),
              stage,
              ++version,
              DEADLINE);
      rows.put(id, booking);
      events.add(new Notice(id, version, stage));
      int units = purchase.basket().of(0);
      move(
          List.of(booking),
          units * change(before, stage, Stage.HELD),
          units * change(before, stage, Stage.CONFIRMED));
      before = stage;
    }
  }

  private static int change(Stage before, Stage after, Stage counted) {
    return (after == counted ? 1 : 0) - (before == counted ? 1 : 0);
  }

  void move(List<Booking> changes, int held, int confirmed) {
    Counts before = counts;
    counts =
        new Counts(
            before.stock(),
            before.available() - held - confirmed,
            before.held() + held,
            before.confirmed() + confirmed);
    journal.add(
        new Step(
            0, journal.size() + 1, now, "commands", List.of(new Move(0, before, counts)), changes));
  }

  Evidence evidence() {
    GateFigures lane =
        gate != null ? gate : new GateFigures(0, true, 0, List.of(counts.available()));
    Books books =
        new Books(
            List.copyOf(rows.values()),
            List.of(counts),
            journal,
            List.of(lane),
            events,
            confirmsLogged);
    return new Evidence(OFFER, history, stockChanges, books, losses, true);
  }
}
