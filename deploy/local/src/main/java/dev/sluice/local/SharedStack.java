package dev.sluice.local;

import org.jspecify.annotations.Nullable;

/**
 * One temporary stack for all the tests in a JVM, stopped when it exits. Tests keep apart by
 * namespace, and one that harms a server must bring it back.
 */
public final class SharedStack {
  private static @Nullable LocalStack stack;

  private SharedStack() {}

  /** The stack, which the first call starts. Do not close it. */
  public static synchronized LocalStack get() {
    if (stack == null) {
      stack = LocalStack.temporary();
    }
    return stack;
  }
}
