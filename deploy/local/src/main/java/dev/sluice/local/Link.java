package dev.sluice.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A loopback TCP proxy that stands for the network between a client and a server, and can fail as
 * networks do.
 */
public final class Link implements AutoCloseable {
  /**
   * What happens to a connection whose request matched a pattern. The server never misses the
   * request.
   */
  public enum Fault {
    /** Both sides are reset as soon as the server starts to answer. The client gets no reply. */
    RESET,
    /** The connection goes silent for good. The client gets no reply, and has to time out. */
    SILENCE
  }

  enum State {
    HEALTHY,
    SILENT,
    RESETTING,
    CLOSED
  }

  record Trap(String pattern, Fault fault) {}

  private static final int BACKLOG = 512;

  final AtomicLong toServer = new AtomicLong();
  final AtomicLong toClient = new AtomicLong();
  final AtomicLong fired = new AtomicLong();
  final AtomicReference<@Nullable Trap> trap = new AtomicReference<>();
  final Set<LinkConnection> connections = ConcurrentHashMap.newKeySet();

  private final ServerSocket listener;
  private final int targetPort;
  private State state = State.HEALTHY;

  private Link(int targetPort) throws IOException {
    this.targetPort = targetPort;
    InetSocketAddress address = Ports.loopback(Ports.free());
    listener = new ServerSocket(address.getPort(), BACKLOG, address.getAddress());
  }

  /** Opens a healthy link to a loopback port. For Kafka, use {@link KafkaServer#link}. */
  public static Link to(int targetPort) {
    Link link = Disk.io(() -> new Link(targetPort));
    link.spawn(link::accept);
    return link;
  }

  /** The port that clients connect to. */
  public int port() {
    return listener.getLocalPort();
  }

  /** {@code 127.0.0.1:port}. */
  public String address() {
    return Ports.address(port());
  }

  /**
   * Makes a black hole: nothing gets through, not even the news that one side has closed. As with
   * TCP, what was sent meanwhile arrives after {@link #heal}. The kernel still completes handshakes
   * and acknowledges bytes, so only a client's own timeouts can notice, not TCP's.
   */
  public void cutSilently() {
    become(State.SILENT);
  }

  /** Resets every connection, and every new one until {@link #heal}. */
  public void cutWithReset() {
    become(State.RESETTING);
  }

  /** Ends a cut, and withdraws a fault that has not fired. */
  public void heal() {
    trap.set(null);
    become(State.HEALTHY);
  }

  /**
   * Loses one reply: that to the next request, on any connection, that contains the pattern.
   * Replies still on their way on that connection are lost with it. The pattern is matched as UTF-8
   * bytes, also across reads. It cannot be seen inside TLS, nor in a statement that the client
   * prepared earlier, as pgjdbc does with COMMIT unless {@code prepareThreshold=0}.
   */
  public void loseReplyTo(String pattern, Fault fault) {
    loseReplyTo(pattern.getBytes(UTF_8), fault);
  }

  /** The same, for any bytes. */
  public void loseReplyTo(byte[] pattern, Fault fault) {
    if (pattern.length == 0 || pattern.length > LinkConnection.LONGEST_PATTERN) {
      throw new IllegalArgumentException(
          "A pattern has 1 to " + LinkConnection.LONGEST_PATTERN + " bytes");
    }
    trap.set(new Trap(new String(pattern, ISO_8859_1), fault));
  }

  public long bytesToServer() {
    return toServer.get();
  }

  public long bytesToClient() {
    return toClient.get();
  }

  /**
   * How often a fault has met traffic: once for each lost reply, each connection that a cut reset,
   * and each direction of a connection that a silent cut held up.
   */
  public long faultsFired() {
    return fired.get();
  }

  @Override
  public void close() {
    become(State.CLOSED);
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int targetPort() {
    return targetPort;
  }

  /** Holds the calling thread while the link is silent. */
  synchronized void awaitPassage() throws InterruptedException {
    if (state == State.SILENT) {
      fired.incrementAndGet();
    }
    while (state == State.SILENT) {
      wait();
    }
  }

  void spawn(Runnable work) {
    Thread thread = new Thread(work, "link-" + port());
    thread.setDaemon(true);
    thread.start();
  }

  private synchronized void become(State next) {
    if (state == State.CLOSED) {
      return;
    }
    state = next;
    if (next == State.RESETTING) {
      fired.addAndGet(connections.size());
    }
    if (next == State.RESETTING || next == State.CLOSED) {
      connections.forEach(LinkConnection::reset);
    }
    notifyAll();
  }

  private void accept() {
    try {
      while (true) {
        admit(new LinkConnection(this, listener.accept()));
      }
    } catch (IOException e) {
      if (!listener.isClosed()) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private synchronized void admit(LinkConnection connection) {
    if (state == State.RESETTING || state == State.CLOSED) {
      fired.incrementAndGet();
      connection.reset();
    } else {
      connections.add(connection);
      spawn(connection::run);
    }
  }
}
