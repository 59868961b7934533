package dev.sluice.common.model;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A claim and what became of it. Times are epoch milliseconds on the ledger's clock, or 0 for what
 * has not happened.
 *
 * @param version 0 while queued, and one more with each change
 * @param reason why it was rejected
 * @param endedAt when it was cancelled, expired or refunded
 */
public record Reservation(
    Claim claim,
    Status status,
    int version,
    @Nullable Code reason,
    long decidedAt,
    long expiresAt,
    long confirmedAt,
    long endedAt,
    @Nullable String paymentReference) {

  public static Reservation queued(Claim claim) {
    return new Reservation(claim, Status.QUEUED, 0, null, 0, 0, 0, 0, null);
  }

  public static Reservation granted(Claim claim, long now) {
    return claim.holdSeconds() == 0
        ? new Reservation(claim, Status.CONFIRMED, 1, null, now, 0, now, 0, null)
        : new Reservation(
            claim, Status.HELD, 1, null, now, now + claim.holdSeconds() * 1000L, 0, 0, null);
  }

  public static Reservation rejected(Claim claim, Code reason, long now) {
    return new Reservation(claim, Status.REJECTED, 1, reason, now, 0, 0, 0, null);
  }

  public Reservation confirmed(long now, @Nullable String payment) {
    return new Reservation(
        claim, Status.CONFIRMED, version + 1, null, decidedAt, expiresAt, now, 0, payment);
  }

  public Reservation extended(long until) {
    return new Reservation(claim, status, version + 1, null, decidedAt, until, 0, 0, null);
  }

  public Reservation ended(Status end, long now) {
    return new Reservation(
        claim, end, version + 1, null, decidedAt, expiresAt, confirmedAt, now, paymentReference);
  }

  public ReservationId id() {
    return claim.id();
  }

  /** The 409 for a call that this reservation's status rules out. */
  public Problem conflict() {
    return switch (status) {
      case QUEUED, HELD -> new Problem(Code.NOT_HELD, "The reservation is not held yet.");
      case CONFIRMED -> new Problem(Code.ALREADY_CONFIRMED, "The reservation is confirmed.");
      case REJECTED -> new Problem(requireNonNull(reason), "The reservation was rejected.");
      case CANCELLED -> new Problem(Code.CANCELLED, "The reservation was cancelled.");
      case EXPIRED -> new Problem(Code.HOLD_EXPIRED, "The hold has expired.");
      case REFUNDED -> new Problem(Code.REFUNDED, "The reservation was refunded.");
    };
  }
}
