package dev.sluice.bench;

import java.util.Locale;

/** A reason why a run's figures cannot be trusted or cannot be had. */
final class BenchFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  BenchFailure(String format, Object... values) {
    super(String.format(Locale.ROOT, format, values));
  }

  static void require(boolean condition, String format, Object... values) {
    if (!condition) {
      throw new BenchFailure(format, values);
    }
  }
}
