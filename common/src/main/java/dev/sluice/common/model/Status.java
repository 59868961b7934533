package dev.sluice.common.model;

import java.util.Locale;

/** Where a reservation stands. It only ever moves forward. */
public enum Status {
  QUEUED(0),
  HELD(1),
  CONFIRMED(2),
  REJECTED(3),
  CANCELLED(4),
  EXPIRED(5),
  REFUNDED(6);

  private static final Status[] BY_TAG = values();

  /** The stored number. The gate's scripts rely on 0 being queued and 3 and up being dead. */
  final int tag;

  private final String wire = name().toLowerCase(Locale.ROOT);

  Status(int tag) {
    this.tag = tag;
  }

  /** Whether it counts against the stock and the buyer's limits. */
  public boolean live() {
    return tag <= CONFIRMED.tag;
  }

  public String wire() {
    return wire;
  }

  public static Status ofWire(String wire) {
    for (Status status : BY_TAG) {
      if (status.wire.equals(wire)) {
        return status;
      }
    }
    throw Problem.invalid(
        "status must be queued, held, confirmed, rejected, cancelled, expired or refunded.");
  }

  static Status ofTag(int tag) {
    return BY_TAG[tag];
  }
}
