package dev.sluice.local;

/**
 * One server that a test can crash, freeze and bring back. A call that has nothing to do is
 * harmless.
 */
public interface Server {
  /** Crashes the server: SIGKILL to it and to all its processes. Returns once they are gone. */
  void kill();

  /** Shuts the server down cleanly, even if it is paused. Returns once it is gone. */
  void stop();

  /** Starts the server on the same port and data. Returns once it is ready for clients. */
  void start();

  /** A clean stop, then a start. */
  default void restart() {
    stop();
    start();
  }

  /** Freezes all the server's processes. Its connections stay open and get no answer. */
  void pause();

  /** Thaws a paused server. */
  void resume();

  /** Whether the server's process exists. A paused server is running. */
  boolean running();

  /** The loopback port that clients connect to. */
  int port();
}
