package dev.sluice.local;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** Does the same slow thing to several servers at once. */
final class SideBySide {
  private SideBySide() {}

  /**
   * Waits for all, even when one fails, so that nothing is still starting when the caller cleans
   * up.
   */
  static <T> void each(List<? extends T> items, Consumer<T> action) {
    CompletableFuture<?>[] tasks =
        items.stream()
            .map(
                item ->
                    CompletableFuture.runAsync(
                        () -> action.accept(item), task -> new Thread(task, "local-stack").start()))
            .toArray(CompletableFuture<?>[]::new);
    try {
      CompletableFuture.allOf(tasks).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Runs the set-up, and the clean-up only if the set-up fails. */
  static void orUndo(Runnable setUp, Runnable cleanUp) {
    try {
      setUp.run();
    } catch (RuntimeException e) {
      try {
        cleanUp.run();
      } catch (RuntimeException also) {
        e.addSuppressed(also);
      }
      throw e;
    }
  }
}
