package dev.sluice.reconciler;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Complaint;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs repairs off the watch's thread, side by side, and one at a time for each lane. */
final class Repairs implements AutoCloseable {
  private static final int THREADS = 32;

  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          10,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Async.threads("repair"));
  private final Set<Long> running = ConcurrentHashMap.newKeySet();
  private final Complaint complaint = new Complaint("Repairing a gate");

  Repairs() {
    threads.allowCoreThreadTimeOut(true);
  }

  /** Does nothing if the lane has a repair under way. The watch comes back to one that fails. */
  void start(long lane, Runnable repair) {
    if (running.add(lane)) {
      threads.execute(
          () -> {
            try {
              repair.run();
              complaint.succeeded();
            } catch (RuntimeException e) {
              if (!threads.isShutdown()) {
                complaint.failed(e);
              }
            } finally {
              running.remove(lane);
            }
          });
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    var unused = Uninterruptibles.awaitTerminationUninterruptibly(threads, Duration.ofSeconds(2));
  }
}
