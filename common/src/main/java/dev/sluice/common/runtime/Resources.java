package dev.sluice.common.runtime;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a role opened, closed in reverse order. */
public final class Resources implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Resources.class);

  private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();

  @CanIgnoreReturnValue
  public <T extends AutoCloseable> T add(T resource) {
    opened.push(resource);
    return resource;
  }

  public void onClose(Runnable action) {
    opened.push(action::run);
  }

  @Override
  public void close() {
    for (AutoCloseable next = opened.poll(); next != null; next = opened.poll()) {
      try {
        next.close();
      } catch (Exception e) {
        LOG.warn("Could not stop cleanly: {}", Async.describe(e));
      }
    }
  }
}
