package dev.sluice.local;

/**
 * A local server could not do what was asked. The message is written for the person at the
 * terminal.
 */
public final class LocalStackException extends RuntimeException {
  private static final long serialVersionUID = 1;

  LocalStackException(String message) {
    super(message);
  }

  LocalStackException(String message, Throwable cause) {
    super(message, cause);
  }
}
