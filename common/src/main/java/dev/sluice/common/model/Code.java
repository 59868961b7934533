package dev.sluice.common.model;

import java.util.Locale;

/** The stable {@code code} of a problem response, with its HTTP status. */
public enum Code {
  INVALID_REQUEST(400),
  UNAUTHORIZED(401),
  FORBIDDEN(403),
  NOT_ELIGIBLE(403),
  NOT_FOUND(404),
  UNKNOWN_SALE(404),
  UNKNOWN_RESERVATION(404),
  METHOD_NOT_ALLOWED(405),
  NOT_STARTED(409),
  PAUSED(409),
  ENDED(409),
  LIMIT_REACHED(409),
  SOLD_OUT(409),
  INSUFFICIENT_STOCK(409),
  HOLD_EXPIRED(409),
  CANCELLED(409),
  REFUNDED(409),
  ALREADY_CONFIRMED(409),
  NOT_HELD(409),
  ALREADY_STARTED(409),
  NOT_ARCHIVABLE(409),
  ARCHIVED(410),
  TOO_LARGE(413),
  UNKNOWN_SKU(422),
  IDEMPOTENCY_KEY_REUSED(422),
  RATE_LIMITED(429),
  INTERNAL_ERROR(500),
  UNAVAILABLE(503),
  OUTCOME_UNKNOWN(503);

  private final int status;
  private final String wire = name().toLowerCase(Locale.ROOT);

  Code(int status) {
    this.status = status;
  }

  public int status() {
    return status;
  }

  public String wire() {
    return wire;
  }

  public static Code ofWire(String wire) {
    return valueOf(wire.toUpperCase(Locale.ROOT));
  }
}
