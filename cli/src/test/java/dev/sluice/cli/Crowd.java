package dev.sluice.cli;

import com.google.common.primitives.Bytes;
import dev.sluice.common.runtime.Http;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;

/**
 * Many requests at little cost: one thread, and connections that each send their next request when
 * the last is answered. Connections are dealt in turn to the servers.
 */
public final class Crowd {
  private static final Duration LIMIT = Duration.ofMinutes(10);

  private final IntFunction<Call> calls;
  private final ObjIntConsumer<Answer> listener;
  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private int next;
  private int active;

  private Crowd(int connections, IntFunction<Call> calls, ObjIntConsumer<Answer> listener) {
    this.active = connections;
    this.calls = calls;
    this.listener = listener;
  }

  /** Sends the calls numbered from 0 to {@code count - 1}, and returns their answers in order. */
  public static List<Answer> send(
      List<Api> servers, int connections, int count, IntFunction<Call> calls) {
    Answer[] answers = new Answer[count];
    start(
            servers,
            Math.min(connections, count),
            i -> i < count ? calls.apply(i) : null,
            (answer, i) -> answers[i] = answer)
        .join();
    return List.of(answers);
  }

  /**
   * Sends calls until {@code calls} returns null. Both functions run on the crowd's one thread. The
   * result fails if either throws or a connection is lost with a request unanswered.
   */
  public static CompletableFuture<Void> start(
      List<Api> servers,
      int connections,
      IntFunction<Call> calls,
      ObjIntConsumer<Answer> listener) {
    Crowd crowd = new Crowd(connections, calls, listener);
    Vertx vertx = Http.vertx(1);
    vertx.runOnContext(
        started -> {
          NetClient client = vertx.createNetClient();
          for (int i = 0; i < connections; i++) {
            Api server = servers.get(i % servers.size());
            client
                .connect(server.port(), "127.0.0.1")
                .onSuccess(socket -> crowd.new Connection(client, socket, server).sendNext())
                .onFailure(crowd.done::completeExceptionally);
          }
        });
    return crowd
        .done
        .orTimeout(LIMIT.toSeconds(), TimeUnit.SECONDS)
        .whenComplete((ignored, failure) -> vertx.close());
  }

  /** How many answers had each {@link Answer#outcome}. */
  public static Map<String, Long> outcomes(Collection<Answer> answers) {
    return answers.stream()
        .collect(Collectors.groupingBy(Answer::outcome, TreeMap::new, Collectors.counting()));
  }

  private final class Connection {
    // Vert.x closes a client that nothing refers to.
    private final NetClient client;
    private final NetSocket socket;
    private final Api server;
    private byte[] received = {};
    private Call call;
    private int number;
    private long sentAt;

    Connection(NetClient client, NetSocket socket, Api server) {
      this.client = client;
      this.socket = socket;
      this.server = server;
      socket.handler(this::read).exceptionHandler(done::completeExceptionally);
      socket.closeHandler(
          closed -> {
            if (call != null) {
              done.completeExceptionally(new IOException("No answer to " + call));
            }
          });
    }

    void sendNext() {
      try {
        number = next++;
        call = calls.apply(number);
        if (call != null) {
          sentAt = System.nanoTime();
          socket.write(Buffer.buffer(call.orAs(server.key()).bytes()));
        } else if (--active == 0) {
          client.close();
          done.complete(null);
        }
      } catch (RuntimeException | AssertionError e) {
        done.completeExceptionally(e);
      }
    }

    private void read(Buffer chunk) {
      try {
        received = Bytes.concat(received, chunk.getBytes());
        Answer answer = Wire.parse(call, received, System.nanoTime() - sentAt);
        if (answer != null) {
          received = new byte[0];
          listener.accept(answer, number);
          sendNext();
        }
      } catch (RuntimeException | AssertionError e) {
        done.completeExceptionally(e);
      }
    }
  }
}
