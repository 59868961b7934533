package dev.sluice.reserver;

/** Redis did nothing: it is away, it refused the call, or the gate is closed. */
public final class Unavailable extends RuntimeException {
  private static final long serialVersionUID = 1;

  Unavailable(String reason) {
    super(reason, null, false, false);
  }
}
