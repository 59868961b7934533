package dev.sluice.gateway;

import com.google.common.primitives.Ints;
import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Problem;
import dev.sluice.common.runtime.Connections;
import dev.sluice.common.runtime.Http;
import dev.sluice.common.runtime.Reply;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/** One request, from its arrival to its one answer. */
final class Exchange {
  private static final CharSequence PREFER = HttpHeaders.createOptimized("prefer");
  private static final Pattern WAIT =
      Pattern.compile("(?i)(?:^|,)\\s*wait\\s*=\\s*\"?([^,;\"\\s]*)");

  final HttpServerRequest request;
  final long arrived = System.nanoTime();

  private final Connections.Client client;
  private final Services services;
  private boolean admitted;
  private boolean answered;

  Exchange(HttpServerRequest request, Connections.Client client, Services services) {
    this.request = request;
    this.client = client;
    this.services = services;
  }

  /** Reads the body, and then goes on. */
  void read(Consumer<byte[]> next) {
    Http.readBody(
        request,
        Bounds.PURCHASE_BYTES,
        body -> {
          client.serving();
          guard(next, body);
        },
        tooLarge -> {
          request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
          send(Reply.of(tooLarge));
        });
  }

  /** Runs a step of the work. Whatever it throws becomes the answer. */
  <T> void guard(Consumer<T> step, T value) {
    try {
      step.accept(value);
    } catch (Problem problem) {
      send(Reply.of(problem));
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(Exchange.class).error("A request failed", e);
      send(Replies.INTERNAL_ERROR);
    }
  }

  /** Takes a place among the requests that wait for a store, or refuses the request. */
  boolean admit() {
    if (!admitted) {
      admitted = true;
      if (services.meters().inFlight.incrementAndGet() > services.settings().maxInFlight()) {
        send(Replies.OVERLOADED);
      }
    }
    return !answered;
  }

  /** How long the client is willing to wait for a verdict. */
  long waitNanos() {
    if (request.getHeader(PREFER) == null) {
      return 0;
    }
    Matcher wait = WAIT.matcher(String.join(",", request.headers().getAll(PREFER)));
    if (!wait.find()) {
      return 0;
    }
    Integer seconds = Ints.tryParse(wait.group(1));
    if (seconds == null || seconds < 0 || seconds > Bounds.WAIT_SECONDS) {
      throw Problem.invalid(
          "Prefer: wait takes a whole number of seconds from 0 to " + Bounds.WAIT_SECONDS + ".");
    }
    return TimeUnit.SECONDS.toNanos(seconds);
  }

  boolean abandoned() {
    return request.response().closed();
  }

  void send(Reply reply, String location) {
    if (!answered) {
      request.response().putHeader(HttpHeaders.LOCATION, location);
    }
    send(reply);
  }

  void send(Reply reply) {
    if (answered) {
      return;
    }
    answered = true;
    if (admitted) {
      services.meters().inFlight.decrementAndGet();
    }
    client.answered();
    services.meters().answered(reply, System.nanoTime() - arrived);
    reply.send(request.response());
  }
}
