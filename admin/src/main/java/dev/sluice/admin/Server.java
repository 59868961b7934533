package dev.sluice.admin;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.sluice.admin.console.Console;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Problem;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Connections;
import dev.sluice.common.runtime.Http;
import dev.sluice.common.runtime.Reply;
import dev.sluice.common.runtime.Settings;
import dev.sluice.reserver.Unavailable;
import io.lettuce.core.RedisException;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Receives requests on an event loop, and hands each to its endpoint on a bounded pool. */
final class Server extends VerticleBase implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);
  private static final int JSON_BYTES = 2 << 20;
  private static final int CONNECTIONS = 1_024;
  private static final int THREADS = 8;
  private static final String CLIENT = "client";
  private static final Reply OPENAPI =
      Reply.file("application/json", Http.resource(Admin.class, "openapi.json"));

  private final Settings.Address address;
  private final Duration idle;
  private final Operators operators;
  private final List<Endpoint> endpoints;
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(CONNECTIONS),
          Async.threads("admin"));
  private volatile @Nullable HttpServer server;

  Server(Settings.Address address, Duration idle, Operators operators, List<Endpoint> endpoints) {
    this.address = address;
    this.idle = idle;
    this.operators = operators;
    this.endpoints = endpoints;
  }

  @Override
  public Future<?> start() {
    Connections connections = new Connections(vertx, new AtomicInteger(), CONNECTIONS, idle);
    Router router = Router.router(vertx);
    router.route().handler(request -> admit(connections, request));
    Console.mount(router);
    router.get("/openapi.json").handler(request -> OPENAPI.send(request.response()));
    endpoints.forEach(
        one -> router.route(one.method(), one.path()).handler(request -> receive(one, request)));
    router.errorHandler(
        400,
        request ->
            Reply.of(Code.INVALID_REQUEST, "The URL or the Host header is malformed.")
                .send(request.response()));
    router.errorHandler(
        404,
        request ->
            Reply.of(Code.NOT_FOUND, "There is no such path. /openapi.json lists them all.")
                .send(request.response()));
    router.errorHandler(
        405,
        request ->
            Reply.of(Code.METHOD_NOT_ALLOWED, "This path does not take that method.")
                .send(request.response()));
    router.errorHandler(500, request -> explain(request.failure(), false).send(request.response()));
    server =
        vertx
            .createHttpServer(Http.options())
            .connectionHandler(connections::accept)
            .requestHandler(router);
    return Http.listen(server, address);
  }

  int port() {
    return requireNonNull(server).actualPort();
  }

  void finish() {
    requireNonNull(server).shutdown(Duration.ofSeconds(10)).await();
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private static void admit(Connections connections, RoutingContext request) {
    Connections.Client client = connections.admit(request.request());
    if (client != null) {
      request.addEndHandler(ended -> client.answered());
      request.put(CLIENT, client).next();
    }
  }

  private void receive(Endpoint endpoint, RoutingContext request) {
    Operators.Operator operator = operators.identify(request.request());
    Connections.Client client = request.get(CLIENT);
    request.response().putHeader("Cache-Control", "no-store");
    Consumer<Throwable> refused =
        failure ->
            explain(failure, false).send(request.response().putHeader("Connection", "close"));
    if (endpoint.file()) {
      Upload.receive(vertx, request.request(), client::answered)
          .onFailure(refused::accept)
          .onSuccess(
              file -> work(endpoint, new Call(request, operator, new byte[0], file), client));
    } else {
      Http.readBody(
          request.request(),
          JSON_BYTES,
          body -> work(endpoint, new Call(request, operator, body, null), client),
          refused::accept);
    }
  }

  private void work(Endpoint endpoint, Call call, Connections.Client client) {
    client.serving();
    Consumer<Reply> send =
        reply -> {
          if (call.response().headWritten()) {
            // A stream that fails must not look whole.
            call.response().reset();
          } else {
            reply.send(call.response());
          }
        };
    Async.when(
        CompletableFuture.supplyAsync(
                () -> Optional.ofNullable(endpoint.work().answer(call)), threads)
            .whenComplete(
                (reply, failure) -> {
                  if (endpoint.file()) {
                    vertx.fileSystem().delete(call.file().toString());
                  }
                }),
        task -> context.runOnContext(nothing -> task.run()),
        reply -> reply.ifPresent(send),
        failure -> send.accept(explain(failure, !HttpMethod.GET.equals(endpoint.method()))));
  }

  /** A write that failed in a store may have committed all the same. */
  private static Reply explain(Throwable failure, boolean writes) {
    if (failure instanceof Problem problem) {
      return Reply.of(problem);
    }
    String cause = Async.describe(failure);
    if (failure instanceof Unavailable) {
      return Reply.of(Code.UNAVAILABLE, "Redis could not be used: " + cause + ". Try again.");
    }
    if (Throwables.getCausalChain(failure).stream().anyMatch(Server::fromAStore)) {
      LOG.warn("A call failed in a store: {}", cause);
      return Reply.of(
          writes ? Code.OUTCOME_UNKNOWN : Code.UNAVAILABLE,
          "A store failed: " + cause + ". Send the same request again.");
    }
    LOG.error("A call failed", failure);
    return Reply.of(Code.INTERNAL_ERROR, "Sluice has a fault. Its log has the details.");
  }

  private static boolean fromAStore(Throwable failure) {
    return failure instanceof SQLException
        || failure instanceof RedisException
        || failure instanceof KafkaException
        || failure instanceof IOException
        || failure instanceof TimeoutException;
  }
}
