package dev.sluice.common.runtime;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A thread that repeats one pass of work until it is closed, whatever fails. */
public final class Loop implements AutoCloseable {
  private static final Duration AFTER_FAILURE = Duration.ofMillis(200);
  private static final Duration GRACE = Duration.ofSeconds(3);

  private final Thread thread;
  private final Complaint complaint;
  private final Semaphore wake = new Semaphore(0);
  private volatile boolean stopping;
  private volatile boolean passed;

  /**
   * Prepares the loop.
   *
   * @param job what it does, as the subject of a log line, such as "Publishing events"
   * @param pause the wait after a pass that found nothing more to do
   * @param pass returns whether to run again at once
   */
  public Loop(String job, Duration pause, BooleanSupplier pass) {
    complaint = new Complaint(job);
    thread = new Thread(() -> run(pause, pass), job.toLowerCase(Locale.ROOT).replace(' ', '-'));
    thread.setDaemon(true);
  }

  /** A loop that always pauses between passes. */
  public static Loop every(String job, Duration pause, Runnable pass) {
    return new Loop(
        job,
        pause,
        () -> {
          pass.run();
          return false;
        });
  }

  @CanIgnoreReturnValue
  public Loop start() {
    thread.start();
    return this;
  }

  /** Ends the current or next pause early. */
  public void wake() {
    if (wake.availablePermits() == 0) {
      wake.release();
    }
  }

  /** Why the loop is not doing its job, if it is not. */
  public Optional<String> trouble() {
    return complaint.current().or(() -> passed ? Optional.empty() : Optional.of("starting"));
  }

  /** Lets the current pass finish, and interrupts it if that takes long. */
  @Override
  public void close() {
    stopping = true;
    wake();
    Uninterruptibles.joinUninterruptibly(thread, GRACE);
    thread.interrupt();
    Uninterruptibles.joinUninterruptibly(thread, GRACE);
  }

  private void run(Duration pause, BooleanSupplier pass) {
    while (!stopping) {
      try {
        boolean more = pass.getAsBoolean();
        passed = true;
        complaint.succeeded();
        if (!more) {
          rest(pause);
        }
      } catch (RuntimeException e) {
        if (!stopping) {
          complaint.failed(e);
          Uninterruptibles.sleepUninterruptibly(AFTER_FAILURE);
        }
      }
    }
  }

  private void rest(Duration pause) {
    try {
      var unused = wake.tryAcquire(pause.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      stopping = true;
    }
  }
}
