package dev.sluice.cli.rehearse.check;

import org.jspecify.annotations.Nullable;

/**
 * One answer that a client got.
 *
 * @param status the HTTP status, {@link #SILENCE} or {@link #NOT_SENT}
 * @param code the problem's code, or empty
 * @param id of the reservation in the answer, if it had one
 */
public record Heard(
    Call call, int status, String code, @Nullable String id, @Nullable Stage stage) {
  /** The request left, and the connection broke or timed out. */
  public static final int SILENCE = 0;

  /** No gateway took the connection. */
  public static final int NOT_SENT = -1;

  public boolean success() {
    return status / 100 == 2;
  }

  /** Whether the client has to ask again. */
  public boolean inconclusive() {
    return status == SILENCE || status == NOT_SENT || status == 429 || status == 503;
  }

  /** Whether the client was assured that this request changed nothing. */
  boolean nothingHappened() {
    return id == null && status != SILENCE && !code.equals("outcome_unknown");
  }

  /** The answer in a word or two. */
  public String outcome() {
    return switch (status) {
      case SILENCE -> "no answer";
      case NOT_SENT -> "no connection";
      default -> status + " " + (code.isEmpty() ? stage : code);
    };
  }

  @Override
  public String toString() {
    return call + ": " + outcome();
  }
}
