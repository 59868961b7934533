package dev.sluice.common.runtime;

import dev.sluice.common.model.Code;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One event loop's connections. It closes those that are over the cap, and those on which the
 * client keeps the server waiting: idle, or trickling a request.
 */
public final class Connections {
  private static final Duration SWEEP = Duration.ofSeconds(1);
  private static final Reply FULL =
      Reply.of(Code.UNAVAILABLE, "This server has all the connections that it can take.");

  private final IdentityHashMap<HttpConnection, Client> clients = new IdentityHashMap<>();
  private final AtomicInteger open;
  private final int cap;
  private final long idleSweeps;
  private long sweeps;
  private boolean draining;

  /**
   * Starts watching. Call it on the event loop.
   *
   * @param open counts connections over all the server's event loops
   */
  public Connections(Vertx vertx, AtomicInteger open, int cap, Duration idle) {
    this.open = open;
    this.cap = cap;
    this.idleSweeps = idle.dividedBy(SWEEP);
    vertx.setPeriodic(SWEEP.toMillis(), timer -> sweep());
  }

  public void accept(HttpConnection connection) {
    int count = open.incrementAndGet();
    clients.put(connection, new Client(count > cap));
    connection.exceptionHandler(failure -> connection.close());
    connection.closeHandler(
        closed -> {
          open.decrementAndGet();
          clients.remove(connection);
        });
    // A few over the cap are kept long enough to be told why; a flood of them is not.
    if (count > cap + Math.max(16, cap / 16)) {
      connection.close();
    }
  }

  /** The request's client, or null if the request was refused because of the cap. */
  public @Nullable Client admit(HttpServerRequest request) {
    Client client = clients.get(request.connection());
    if (client == null || client.overCap) {
      FULL.send(request.response().putHeader("Connection", "close"));
      request.connection().close();
      return null;
    }
    if (draining) {
      request.response().putHeader("Connection", "close");
    }
    return client;
  }

  /** From now on, asks each client to take its next request elsewhere. */
  public void drain() {
    draining = true;
  }

  private void sweep() {
    sweeps++;
    List<HttpConnection> late = new ArrayList<>();
    clients.forEach(
        (connection, client) -> {
          if (!client.served && sweeps - client.since > (client.overCap ? 1 : idleSweeps)) {
            late.add(connection);
          }
        });
    late.forEach(HttpConnection::close);
  }

  /** Whose turn it is on one connection. */
  public final class Client {
    private final boolean overCap;
    private long since = sweeps;
    private boolean served;

    private Client(boolean overCap) {
      this.overCap = overCap;
    }

    /** A whole request has arrived, and the server is at work. */
    public void serving() {
      served = true;
    }

    /** The server waits for the client again. */
    public void answered() {
      served = false;
      since = sweeps;
    }
  }
}
