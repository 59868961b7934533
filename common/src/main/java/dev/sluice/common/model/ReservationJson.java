package dev.sluice.common.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a reservation as both APIs and the events show it. Not thread-safe. */
public final class ReservationJson {
  private static final int CACHED_TIMES = 64;

  private final ByteArrayBuilder bytes = new ByteArrayBuilder();
  private final JsonGenerator json;

  // Reservations that are decided together share their times, and formatting one is costly.
  private final long[] times = new long[CACHED_TIMES];
  private final String[] formatted = new String[CACHED_TIMES];

  public ReservationJson() {
    try {
      json = Json.MAPPER.createGenerator(bytes).setRootValueSeparator(null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public byte[] bytes(Sale sale, Reservation reservation) {
    try {
      json.writeStartObject();
      writeClaim(sale, reservation.claim());
      json.writeStringField("status", reservation.status().wire());
      if (reservation.status() != Status.QUEUED) {
        writeHistory(reservation);
      }
      json.writeEndObject();
      json.flush();
      return bytes.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      bytes.reset();
    }
  }

  /** The same JSON, to embed in a larger document. */
  public JsonNode node(Sale sale, Reservation reservation) {
    return new POJONode(new RawValue(new String(bytes(sale, reservation), UTF_8)));
  }

  public ArrayNode array(Sale sale, List<Reservation> reservations) {
    ArrayNode array = Json.MAPPER.createArrayNode();
    reservations.forEach(reservation -> array.add(node(sale, reservation)));
    return array;
  }

  /** RFC 3339 in UTC. */
  public String time(long epochMillis) {
    int slot = Math.floorMod(epochMillis, CACHED_TIMES - 3);
    if (times[slot] != epochMillis || formatted[slot] == null) {
      times[slot] = epochMillis;
      formatted[slot] = Instant.ofEpochMilli(epochMillis).toString();
    }
    return formatted[slot];
  }

  private void writeClaim(Sale sale, Claim claim) throws IOException {
    json.writeStringField("id", claim.id().toString());
    json.writeStringField("sale", sale.id());
    json.writeStringField("buyer", claim.buyer());
    json.writeArrayFieldStart("items");
    for (Line line : claim.lines()) {
      json.writeStartObject();
      json.writeStringField("sku", sale.skus().get(line.item()));
      json.writeNumberField("quantity", line.quantity());
      json.writeEndObject();
    }
    json.writeEndArray();
    writeText("reference", claim.reference());
    if (sale.rehearsal()) {
      json.writeBooleanField("rehearsal", true);
    }
  }

  private void writeHistory(Reservation reservation) throws IOException {
    Code reason = reservation.reason();
    json.writeNumberField("version", reservation.version());
    writeText("reason", reason == null ? null : reason.wire());
    writeText("payment_reference", reservation.paymentReference());
    writeTime("queued_at", reservation.claim().queuedAt());
    if (reservation.status() == Status.REJECTED) {
      writeTime("rejected_at", reservation.decidedAt());
    } else if (reservation.expiresAt() != 0) {
      writeTime("held_at", reservation.decidedAt());
    }
    if (reservation.status() == Status.HELD || reservation.status() == Status.EXPIRED) {
      writeTime("expires_at", reservation.expiresAt());
    }
    writeTime("confirmed_at", reservation.confirmedAt());
    if (reservation.endedAt() != 0) {
      writeTime(reservation.status().wire() + "_at", reservation.endedAt());
    }
  }

  private void writeText(String field, @Nullable String value) throws IOException {
    if (value != null) {
      json.writeStringField(field, value);
    }
  }

  private void writeTime(String field, long epochMillis) throws IOException {
    if (epochMillis != 0) {
      json.writeStringField(field, time(epochMillis));
    }
  }
}
