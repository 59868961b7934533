package dev.sluice.admin;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.sluice.common.model.Fields;
import dev.sluice.common.model.Names;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.runtime.Http;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One request whose body has arrived. */
final class Call {
  private final RoutingContext context;
  private final Operators.Operator operator;
  private final byte[] body;
  private final @Nullable Path file;

  Call(RoutingContext context, Operators.Operator operator, byte[] body, @Nullable Path file) {
    this.context = context;
    this.operator = operator;
    this.body = body;
    this.file = file;
  }

  Operators.Operator operator() {
    return operator;
  }

  String actor() {
    return operator.name();
  }

  String saleId() {
    return Names.saleId(context.pathParam("sale"));
  }

  ReservationId reservationId() {
    return ReservationId.parse(context.pathParam("id"));
  }

  Fields fields(List<String> known) {
    return Fields.parse(body, known);
  }

  Path file() {
    return requireNonNull(file);
  }

  @Nullable String header(String name) {
    return context.request().getHeader(name);
  }

  HttpServerResponse response() {
    return context.response();
  }

  /** Refuses any other query parameter: a mistyped {@code dry_run} must not go unnoticed. */
  void takes(String... parameters) {
    for (String given : Http.parameters(context.request()).names()) {
      if (!List.of(parameters).contains(given)) {
        throw Problem.invalid(
            "Unknown query parameter "
                + Names.quote(given)
                + ". Known: "
                + String.join(", ", parameters)
                + ".");
      }
    }
  }

  /** A query parameter. An empty one counts as absent. */
  Optional<String> parameter(String name) {
    return Optional.ofNullable(Http.parameter(context.request(), name))
        .filter(value -> !value.isEmpty());
  }

  boolean flag(String name) {
    String value = requireNonNullElse(Http.parameter(context.request(), name), "false");
    if (!List.of("", "true", "false").contains(value)) {
      throw Problem.invalid(name + " must be true or false.");
    }
    return !value.equals("false");
  }

  int limit() {
    Integer limit = Ints.tryParse(parameter("limit").orElse("100"));
    if (limit == null || limit < 1 || limit > 1_000) {
      throw Problem.invalid("limit must be a whole number from 1 to 1000.");
    }
    return limit;
  }

  static Problem badCursor() {
    return Problem.invalid("after must be the next of an earlier page.");
  }
}
