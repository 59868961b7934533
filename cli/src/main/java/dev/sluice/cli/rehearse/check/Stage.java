package dev.sluice.cli.rehearse.check;

import java.util.Locale;

/** A reservation's status, as the API documents it. */
public enum Stage {
  QUEUED,
  HELD,
  CONFIRMED,
  REJECTED,
  CANCELLED,
  EXPIRED,
  REFUNDED;

  public static Stage named(String status) {
    return valueOf(status.toUpperCase(Locale.ROOT));
  }

  boolean takesUnits() {
    return this == HELD || this == CONFIRMED;
  }

  boolean mayBecome(Stage next) {
    return switch (this) {
      case QUEUED -> next != QUEUED && next != EXPIRED;
      case HELD -> next != QUEUED && next != REJECTED;
      case CONFIRMED -> next == REFUNDED;
      case REJECTED, CANCELLED, EXPIRED, REFUNDED -> false;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
