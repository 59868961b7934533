package dev.sluice.common.model;

/**
 * A request that cannot be granted, in words for its sender. It has no stack trace, so it is cheap
 * to throw.
 */
public final class Problem extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Code code;
  private final String detail;

  public Problem(Code code, String detail) {
    super(detail, null, false, false);
    this.code = code;
    this.detail = detail;
  }

  public static Problem invalid(String detail) {
    return new Problem(Code.INVALID_REQUEST, detail);
  }

  public static Problem unknownSale() {
    return new Problem(Code.UNKNOWN_SALE, "There is no sale with this id.");
  }

  public static Problem alreadyStarted() {
    return new Problem(
        Code.ALREADY_STARTED,
        "The sale has started, so it can no longer be replaced, deleted or given another start.");
  }

  public static Problem unknownReservation() {
    return new Problem(Code.UNKNOWN_RESERVATION, "This sale has no reservation with this id.");
  }

  public Code code() {
    return code;
  }

  public String detail() {
    return detail;
  }
}
