package dev.sluice.cli.run;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.slf4j.LoggerFactory;

/**
 * Hands SIGTERM and Ctrl-C to the thread that started things, and holds the JVM until that thread
 * has stopped them and closed this.
 */
final class StopSignal implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final CountDownLatch received = new CountDownLatch(1);
  private final CountDownLatch handled = new CountDownLatch(1);

  StopSignal() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::hold, "stop-signal"));
  }

  private void hold() {
    received.countDown();
    if (!Uninterruptibles.awaitUninterruptibly(handled, PATIENCE)) {
      LoggerFactory.getLogger(StopSignal.class).error("Gave up waiting for a clean stop");
    }
  }

  void await() {
    Uninterruptibles.awaitUninterruptibly(received);
  }

  /** Whether the signal has come, or comes within this time. */
  boolean within(Duration time) {
    return Uninterruptibles.awaitUninterruptibly(received, time);
  }

  @Override
  public void close() {
    handled.countDown();
  }
}
