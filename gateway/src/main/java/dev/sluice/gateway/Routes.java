package dev.sluice.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.common.model.Code;
import dev.sluice.common.runtime.Http;
import dev.sluice.common.runtime.Reply;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a request's endpoint, its caller and its sale. Every path has one of four shapes. */
final class Routes {
  private static final String SALES = "/v1/sales/";
  private static final String RESERVATIONS = "/reservations";
  private static final Pattern ONE =
      Pattern.compile("/reservations/([^/]+)(?:/(confirm|cancel|refund|extend))?");
  private static final Reply OPENAPI =
      Reply.file("application/json", Http.resource(Gateway.class, "openapi.json"));
  private static final Reply NO_CONTENT = Reply.file(204, "text/plain", new byte[0]);
  private static final Reply NOT_FOUND =
      Reply.of(Code.NOT_FOUND, "There is no such path. /openapi.json lists them all.");

  private final EventLoop loop;
  private final SaleDirectory sales;

  /** The work of an endpoint that needs a caller. */
  private interface Endpoint {
    void serve(Caller caller, SaleDesk desk);
  }

  Routes(EventLoop loop, SaleDirectory sales) {
    this.loop = loop;
    this.sales = sales;
  }

  void handle(Exchange exchange) {
    exchange.read(body -> route(exchange, body));
  }

  private void route(Exchange exchange, byte[] body) {
    HttpServerRequest request = exchange.request;
    String path = requireNonNullElse(request.path(), "");
    if (HttpMethod.OPTIONS.equals(request.method())) {
      loop.services.cors().preflight(request);
      exchange.send(NO_CONTENT);
    } else if (path.startsWith(SALES)) {
      int end = path.indexOf('/', SALES.length());
      String sale = path.substring(SALES.length(), end < 0 ? path.length() : end);
      route(exchange, sale, end < 0 ? "" : path.substring(end), body);
    } else if (!path.equals("/openapi.json")) {
      exchange.send(NOT_FOUND);
    } else if (takes(exchange, HttpMethod.GET, "GET")) {
      exchange.send(OPENAPI);
    }
  }

  private void route(Exchange exchange, String sale, String rest, byte[] body) {
    if (rest.equals(RESERVATIONS)) {
      if (HttpMethod.POST.equals(exchange.request.method())) {
        enter(exchange, sale, (caller, desk) -> Purchase.start(exchange, caller, desk, body));
      } else if (takes(exchange, HttpMethod.GET, "GET, POST")) {
        enter(exchange, sale, (caller, desk) -> new ReservationCall(exchange, caller, desk).list());
      }
      return;
    }
    if (rest.isEmpty()) {
      if (takes(exchange, HttpMethod.GET, "GET")) {
        boolean service = loop.services.callers().isService(exchange.request);
        sales.find(exchange, sale, desk -> desk.page(exchange, service));
      }
      return;
    }
    Matcher one = ONE.matcher(rest);
    if (!one.matches()) {
      exchange.send(NOT_FOUND);
      return;
    }
    String id = one.group(1);
    String verb = one.group(2);
    if (verb == null && takes(exchange, HttpMethod.GET, "GET")) {
      enter(exchange, sale, (caller, desk) -> new ReservationCall(exchange, caller, desk).show(id));
    } else if (verb != null && takes(exchange, HttpMethod.POST, "POST")) {
      enter(
          exchange,
          sale,
          (caller, desk) -> new ReservationCall(exchange, caller, desk).change(id, verb, body));
    }
  }

  private void enter(Exchange exchange, String sale, Endpoint endpoint) {
    loop.services
        .callers()
        .identify(
            exchange,
            loop,
            caller -> sales.find(exchange, sale, desk -> endpoint.serve(caller, desk)));
  }

  private static boolean takes(Exchange exchange, HttpMethod method, String allowed) {
    if (method.equals(exchange.request.method())) {
      return true;
    }
    exchange.request.response().putHeader(HttpHeaders.ALLOW, allowed);
    exchange.send(Reply.of(Code.METHOD_NOT_ALLOWED, "This path takes " + allowed + "."));
    return false;
  }
}
