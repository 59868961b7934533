package dev.sluice.common.runtime;

import java.util.Optional;

/** A running gateway, worker, reconciler or admin. */
public interface Role extends AutoCloseable {
  /** Why it cannot do its work right now, if it cannot. */
  Optional<String> notReady();

  /** Finishes the work in hand and stops. */
  @Override
  void close();
}
