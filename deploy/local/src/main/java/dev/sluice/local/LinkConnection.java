package dev.sluice.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One connection through a {@link Link}, with a thread for each direction. */
final class LinkConnection {
  static final int LONGEST_PATTERN = 256;

  private static final int BUFFER = 32 * 1024;

  private final Link link;
  private final Socket client;
  private final Socket server = new Socket();
  private final AtomicInteger openDirections = new AtomicInteger(2);

  /** Set before the matching request is forwarded, so that its reply cannot slip past. */
  private volatile Link.@Nullable Fault fault;

  LinkConnection(Link link, Socket client) {
    this.link = link;
    this.client = client;
  }

  private interface Pump {
    void run() throws IOException, InterruptedException;
  }

  void run() {
    pump(
        () -> {
          link.awaitPassage();
          server.connect(Ports.loopback(link.targetPort()));
          server.setTcpNoDelay(true);
          client.setTcpNoDelay(true);
          link.spawn(() -> pump(this::forwardReplies));
          forwardRequests();
        });
  }

  void reset() {
    close(true);
  }

  private void forwardRequests() throws IOException, InterruptedException {
    byte[] buffer = new byte[LONGEST_PATTERN + BUFFER];
    // The end of the previous read stays in front of the next, where a pattern may have begun.
    int kept = 0;
    for (int count; (count = read(client, buffer, kept)) >= 0; ) {
      springTrap(buffer, kept, count);
      // Even after a match: the rest of a long request must arrive for the server to act on it.
      link.toServer.addAndGet(count);
      server.getOutputStream().write(buffer, kept, count);
      int end = kept + count;
      kept = Math.min(end, LONGEST_PATTERN);
      System.arraycopy(buffer, end - kept, buffer, 0, kept);
    }
    server.shutdownOutput();
  }

  private void forwardReplies() throws IOException, InterruptedException {
    byte[] buffer = new byte[BUFFER];
    boolean lost = false;
    for (int count; (count = read(server, buffer, 0)) >= 0; ) {
      Link.Fault sprung = fault;
      if (sprung == null) {
        link.toClient.addAndGet(count);
        client.getOutputStream().write(buffer, 0, count);
      } else if (!lost) {
        lost = true;
        link.fired.incrementAndGet();
        if (sprung == Link.Fault.RESET) {
          reset();
          return;
        }
      }
    }
    if (!lost) {
      client.shutdownOutput();
    }
  }

  private void springTrap(byte[] buffer, int kept, int count) {
    Link.Trap trap = link.trap.get();
    if (trap != null && fault == null) {
      int from = Math.max(0, kept - trap.pattern().length() + 1);
      if (new String(buffer, from, kept + count - from, ISO_8859_1).contains(trap.pattern())
          && link.trap.compareAndSet(trap, null)) {
        fault = trap.fault();
      }
    }
  }

  /** A silent link holds back the end of a stream, and its failure, just as it does bytes. */
  private int read(Socket from, byte[] buffer, int offset)
      throws IOException, InterruptedException {
    try {
      return from.getInputStream().read(buffer, offset, BUFFER);
    } finally {
      link.awaitPassage();
    }
  }

  private void pump(Pump pump) {
    try {
      pump.run();
      if (openDirections.decrementAndGet() == 0) {
        close(false);
      }
    } catch (IOException e) {
      reset();
    } catch (InterruptedException e) {
      reset();
      Thread.currentThread().interrupt();
    }
  }

  private void close(boolean abruptly) {
    link.connections.remove(this);
    for (Socket socket : List.of(client, server)) {
      try (socket) {
        socket.setSoLinger(abruptly, 0);
      } catch (IOException expected) {
        // The other direction's thread has closed it.
      }
    }
  }
}
