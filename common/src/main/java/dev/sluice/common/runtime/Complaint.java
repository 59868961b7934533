package dev.sluice.common.runtime;

import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a failure that repeats: when it begins, twice a minute while it lasts, and when it ends. */
public final class Complaint {
  private static final Logger LOG = LoggerFactory.getLogger(Complaint.class);
  private static final long REPEAT_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final String subject;
  private volatile @Nullable String current;
  private long loggedAt = System.nanoTime() - REPEAT_NANOS;
  private boolean logged;

  public Complaint(String subject) {
    this.subject = subject;
  }

  public synchronized void failed(Throwable failure) {
    String cause = Async.describe(failure);
    current = cause;
    if (System.nanoTime() - loggedAt >= (logged ? REPEAT_NANOS : REPEAT_NANOS / 10)) {
      loggedAt = System.nanoTime();
      logged = true;
      LOG.warn("{} failed and will be tried again: {}", subject, cause);
      LOG.debug("The failure in full", failure);
    }
  }

  public void succeeded() {
    if (current != null) {
      recovered();
    }
  }

  /** What is wrong, if the last attempt failed. */
  public Optional<String> current() {
    return Optional.ofNullable(current).map(cause -> subject + " failed: " + cause);
  }

  private synchronized void recovered() {
    current = null;
    if (logged) {
      logged = false;
      LOG.info("{} works again", subject);
    }
  }
}
