package dev.sluice.cli.terminal;

import dev.sluice.common.runtime.Async;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Ends a command with one line that says what to do, and an exit status. */
public final class Failure extends RuntimeException {
  /** The command ran, and the answer is no. */
  public static final int REFUSED = 1;

  /** The command could not do its work: bad usage, a bad setting, or a server that is away. */
  public static final int CANNOT_RUN = 2;

  private static final long serialVersionUID = 1;

  private final int status;

  private Failure(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  public static Failure refused(String message) {
    return new Failure(REFUSED, message);
  }

  public static Failure cannotRun(String message) {
    return new Failure(CANNOT_RUN, message);
  }

  /** A file that could not be used, for a verb such as "read". */
  public static Failure file(String verb, Path file, IOException cause) {
    String reason;
    if (cause instanceof NoSuchFileException) {
      reason = "no such file or folder";
    } else if (cause instanceof AccessDeniedException) {
      reason = "permission denied";
    } else {
      reason = Async.describe(cause);
    }
    return cannotRun("Cannot " + verb + " " + file + ": " + reason + ".");
  }

  public int status() {
    return status;
  }
}
