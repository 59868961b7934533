package dev.sluice.cli.rehearse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.sluice.cli.rehearse.check.Basket;
import dev.sluice.cli.rehearse.check.Books.Booking;
import dev.sluice.cli.rehearse.check.Books.Counts;
import dev.sluice.cli.rehearse.check.Books.Move;
import dev.sluice.cli.rehearse.check.Books.Step;
import dev.sluice.cli.rehearse.check.Offer;
import dev.sluice.cli.rehearse.check.Stage;
import dev.sluice.cli.sale.AdminClient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads one sale's part of the ledger through the admin API. */
final class LedgerReader {
  private final AdminClient admin;
  private final Offer offer;
  private final String path;
  private final Interner<String> texts = Interners.newStrongInterner();
  private final Interner<Basket> baskets = Interners.newStrongInterner();
  private long slowestVerdictMillis;

  LedgerReader(AdminClient admin, Offer offer) {
    this.admin = admin;
    this.offer = offer;
    path = AdminClient.path(offer.sale());
  }

  List<Counts> counters() {
    Counts[] counters = new Counts[offer.items()];
    admin.get(path).required("items").forEach(item -> counters[item(item)] = counts(item));
    return List.of(counters);
  }

  List<Booking> rows() {
    List<Booking> rows = new ArrayList<>();
    String after = "";
    while (true) {
      JsonNode page = admin.get(path + "/reservations?limit=1000" + after);
      page.required("reservations").forEach(row -> rows.add(booking(row)));
      if (!page.hasNonNull("next")) {
        return rows;
      }
      after = "&after=" + page.required("next").asText();
    }
  }

  List<Step> journal() {
    List<Step> journal = new ArrayList<>();
    String after = "";
    while (true) {
      JsonNode page = admin.get(path + "/journal?limit=1000" + after);
      page.required("entries").forEach(entry -> journal.add(step(entry)));
      if (!page.required("more").asBoolean()) {
        return journal;
      }
      after = "&after=" + page.required("next").asText();
    }
  }

  /** The longest that a purchase in the journal that has been read waited for a worker. */
  Duration slowestVerdict() {
    return Duration.ofMillis(slowestVerdictMillis);
  }

  private Step step(JsonNode entry) {
    long at = millis(entry.required("at"));
    List<Move> moves = new ArrayList<>();
    for (JsonNode move : entry.required("stock")) {
      moves.add(
          new Move(item(move), counts(move.required("before")), counts(move.required("after"))));
    }
    List<Booking> changes = new ArrayList<>();
    for (JsonNode change : entry.required("changes")) {
      JsonNode reservation = change.required("reservation");
      Booking booking = booking(reservation);
      changes.add(booking);
      if (booking.version() == 1) {
        slowestVerdictMillis =
            Math.max(slowestVerdictMillis, at - millis(reservation.required("queued_at")));
      }
    }
    return new Step(
        entry.required("lane").asInt(),
        entry.required("version").asLong(),
        at,
        texts.intern(entry.required("cause").asText()),
        List.copyOf(moves),
        List.copyOf(changes));
  }

  private Booking booking(JsonNode json) {
    Integer[] units = new Integer[offer.items()];
    Arrays.fill(units, 0);
    json.required("items").forEach(line -> units[item(line)] += line.required("quantity").asInt());
    return new Booking(
        texts.intern(json.required("id").asText()),
        json.path("reference").asInt(-1),
        texts.intern(json.required("buyer").asText()),
        baskets.intern(new Basket(List.of(units))),
        Stage.named(json.required("status").asText()),
        json.required("version").asInt(),
        json.has("expires_at") ? millis(json.required("expires_at")) : 0);
  }

  private static int item(JsonNode json) {
    return Offer.item(json.required("sku").asText());
  }

  private static Counts counts(JsonNode json) {
    return new Counts(
        json.required("stock").asLong(),
        json.required("available").asLong(),
        json.required("held").asLong(),
        json.required("confirmed").asLong());
  }

  private static long millis(JsonNode time) {
    return Instant.parse(time.asText()).toEpochMilli();
  }
}
