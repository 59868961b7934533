package dev.sluice.local;

/** A server as its stack sees it: one that can be ended for good. */
interface OwnedServer extends Server, AutoCloseable {
  /** Stops the server cleanly. It cannot be started again. */
  @Override
  void close();

  /** Like {@link #close}, but as fast as can be, because nobody wants the data. */
  void discard();
}
