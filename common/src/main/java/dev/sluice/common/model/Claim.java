package dev.sluice.common.model;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a buyer asked for, with the terms in force at that moment. It never changes.
 *
 * @param limit the most units that the buyer may have in the sale
 * @param holdSeconds how long the units are held, or 0 to confirm them at once
 * @param queuedAt epoch milliseconds on the gateway's clock; no rule depends on it
 */
public record Claim(
    ReservationId id,
    String buyer,
    List<Line> lines,
    @Nullable String reference,
    int limit,
    int holdSeconds,
    long queuedAt) {

  public int units() {
    int units = 0;
    for (Line line : lines) {
      units += line.quantity();
    }
    return units;
  }

  /** Whether the purchase alone is within the limits, for a buyer who has nothing yet. */
  public boolean withinLimits() {
    for (Line line : lines) {
      if (line.limit() > 0 && line.quantity() > line.limit()) {
        return false;
      }
    }
    return units() <= limit;
  }

  /** Why this much free stock of each item is not enough, or null if it is. */
  public @Nullable Code shortage(IntToLongFunction free) {
    Code shortage = null;
    for (Line line : lines) {
      long units = free.applyAsLong(line.item());
      if (units <= 0) {
        return Code.SOLD_OUT;
      }
      if (units < line.quantity()) {
        shortage = Code.INSUFFICIENT_STOCK;
      }
    }
    return shortage;
  }

  /** Whether both ask for the same things, in any order and on whatever terms. */
  public boolean sameRequest(Claim other) {
    return buyer.equals(other.buyer)
        && Objects.equals(reference, other.reference)
        && quantities().equals(other.quantities());
  }

  private Map<Integer, Integer> quantities() {
    return lines.stream().collect(Collectors.toMap(Line::item, Line::quantity));
  }
}
