package dev.sluice.common.runtime;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Small bridges between futures and the threads that wait for them. */
public final class Async {
  private static final Logger LOG = LoggerFactory.getLogger(Async.class);

  private Async() {}

  /** Waits for a future that has its own timeout, and throws its failure unwrapped. */
  @CanIgnoreReturnValue
  public static <T> T join(Future<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    } catch (ExecutionException e) {
      throw cause(e) instanceof RuntimeException failure
          ? failure
          : new CompletionException(cause(e));
    }
  }

  /** Waits for all of them, which run side by side. */
  @CanIgnoreReturnValue
  public static <T> List<T> joinAll(Stream<? extends Future<T>> futures) {
    List<? extends Future<T>> started = futures.toList();
    return started.stream().map(Async::join).toList();
  }

  /** Runs one of the two callbacks on the executor when the future completes. */
  public static <T> void when(
      CompletableFuture<T> future,
      Executor executor,
      Consumer<T> done,
      Consumer<Throwable> failed) {
    var unused =
        future.whenCompleteAsync(
            (value, failure) -> {
              try {
                if (failure == null) {
                  done.accept(value);
                } else {
                  failed.accept(cause(failure));
                }
              } catch (RuntimeException e) {
                LOG.error("A callback failed", e);
              }
            },
            executor);
  }

  /** The failure without the wrappers that futures add. */
  public static Throwable cause(Throwable failure) {
    Throwable cause = failure.getCause();
    boolean wrapper =
        failure instanceof CompletionException || failure instanceof ExecutionException;
    return wrapper && cause != null ? cause(cause) : failure;
  }

  /** The innermost cause in one line. It leaves out the SQL arguments that wrappers quote. */
  public static String describe(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    String message = requireNonNullElse(root.getMessage(), "").lines().findFirst().orElse("");
    return message.isEmpty() ? root.getClass().getSimpleName() : message;
  }

  /** Sleeps; an interrupt ends the caller's work. */
  public static void sleep(Duration time) {
    try {
      TimeUnit.NANOSECONDS.sleep(time.toNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
  }

  /** Daemon threads named after their job. */
  public static ThreadFactory threads(String name) {
    return new ThreadFactoryBuilder().setNameFormat(name + "-%d").setDaemon(true).build();
  }
}
