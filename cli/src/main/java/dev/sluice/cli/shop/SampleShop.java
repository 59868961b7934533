package dev.sluice.cli.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Fields;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Names;
import dev.sluice.common.model.Problem;
import dev.sluice.common.runtime.Http;
import dev.sluice.common.runtime.Reply;
import dev.sluice.common.runtime.Settings;
import dev.sluice.common.runtime.Site;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Set;

/**
 * A one-page shop. Its page buys with a buyer token, and its back end signs those tokens and
 * confirms payments with the service key, which the browser never sees. Anyone may sign in as
 * anyone, so it listens on loopback only.
 */
public final class SampleShop implements AutoCloseable {
  private static final List<String> ASSETS = List.of("shop.css", "shop.js", "parcel.svg");
  private static final Set<String> LOOPBACK = Set.of("127.0.0.1", "localhost");
  private static final List<String> FORWARDED =
      List.of("Authorization", "Idempotency-Key", "Prefer");
  private static final Duration TIMEOUT = Duration.ofSeconds(Bounds.WAIT_SECONDS + 5);
  private static final Duration TOKEN_LIFE = Duration.ofHours(12);

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Vertx vertx = Http.vertx(1);
  private final URI sale;
  private final String serviceKey;
  private final byte[] jwtSecret;
  private final int port;

  /** Starts the shop. Port 0 picks a free one. */
  public SampleShop(int port, URI gateway, String saleId, String serviceKey, String jwtSecret) {
    this.sale = gateway.resolve("/v1/sales/" + Names.saleId(saleId));
    this.serviceKey = serviceKey;
    this.jwtSecret = jwtSecret.getBytes(UTF_8);
    try {
      HttpServer server = vertx.createHttpServer(Http.options()).requestHandler(routes());
      Settings.Address address =
          new Settings.Address("The sample shop's address", "127.0.0.1", port);
      this.port = Http.listen(server, address).await().actualPort();
    } catch (RuntimeException e) {
      vertx.close().await();
      throw e;
    }
  }

  public int port() {
    return port;
  }

  @Override
  public void close() {
    vertx.close().await();
  }

  private Router routes() {
    Router router = Router.router(vertx);
    router.route().handler(SampleShop::refuseOtherSites).failureHandler(SampleShop::fail);
    serve(router, "/", "index.html");
    ASSETS.forEach(name -> serve(router, "/" + name, name));
    router.post().handler(BodyHandler.create(false).setBodyLimit(Bounds.PURCHASE_BYTES));
    router.post("/sign-in").handler(this::signIn);
    router.postWithRegex("/pay/(?<id>[\\w-]+)").handler(this::pay);
    router.routeWithRegex("/sale(/reservations(/[\\w-]+(/cancel)?)?)?").handler(this::forward);
    return router;
  }

  private static void serve(Router router, String path, String name) {
    Handler<HttpServerRequest> file = Site.file(SampleShop.class, name);
    router.get(path).handler(context -> file.handle(context.request()));
  }

  /** Another site can point its own name at loopback, and would then be handed tokens. */
  private static void refuseOtherSites(RoutingContext context) {
    io.vertx.core.net.HostAndPort authority = context.request().authority();
    if (authority == null || !LOOPBACK.contains(authority.host())) {
      throw new Problem(Code.FORBIDDEN, "Open the sample shop at 127.0.0.1 or localhost.");
    }
    context.next();
  }

  private void signIn(RoutingContext context) {
    String buyer = Fields.parse(body(context), List.of("buyer")).name("buyer");
    JWTClaimsSet claims =
        new JWTClaimsSet.Builder()
            .subject(buyer)
            .expirationTime(Date.from(Instant.now().plus(TOKEN_LIFE)))
            .build();
    SignedJWT token = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims);
    try {
      token.sign(new MACSigner(jwtSecret));
    } catch (JOSEException e) {
      throw new IllegalStateException("Cannot sign a buyer token", e);
    }
    Reply.json(200, Json.object().put("buyer", buyer).put("token", token.serialize()))
        .send(context.response());
  }

  /**
   * Reading the reservation with the buyer's token proves that it is theirs. A real shop authorises
   * the card before the confirm, captures after a 200 and voids after a 409.
   */
  private void pay(RoutingContext context) {
    String id = context.pathParam("id");
    String path = "/reservations/" + id;
    HttpRequest confirm =
        request(path + "/confirm")
            .header("Authorization", "Bearer " + serviceKey)
            .POST(
                HttpRequest.BodyPublishers.ofByteArray(
                    Json.bytes(Json.object().put("payment_reference", "sample-" + id))))
            .build();
    relay(
        context,
        send(asBuyer(context, path).build())
            .compose(own -> own.statusCode() == 200 ? send(confirm) : Future.succeededFuture(own)));
  }

  /** Puts the gateway on the page's own origin, as a shop's proxy would, so no CORS is needed. */
  private void forward(RoutingContext context) {
    String query = context.request().query();
    String path =
        context.normalizedPath().substring("/sale".length()) + (query == null ? "" : "?" + query);
    HttpRequest.BodyPublisher body = HttpRequest.BodyPublishers.ofByteArray(body(context));
    relay(
        context,
        send(asBuyer(context, path).method(context.request().method().name(), body).build()));
  }

  private HttpRequest.Builder asBuyer(RoutingContext context, String path) {
    HttpRequest.Builder request = request(path);
    for (String header : FORWARDED) {
      context.request().headers().getAll(header).forEach(value -> request.header(header, value));
    }
    return request;
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(sale + path))
        .timeout(TIMEOUT)
        .header("Content-Type", "application/json");
  }

  private Future<HttpResponse<byte[]>> send(HttpRequest request) {
    return Future.fromCompletionStage(
        client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()),
        vertx.getOrCreateContext());
  }

  private static void relay(RoutingContext context, Future<HttpResponse<byte[]>> answer) {
    answer
        .map(response -> Reply.json(response.statusCode(), response.body()))
        .otherwise(Reply.of(Code.OUTCOME_UNKNOWN, "The gateway did not answer."))
        .onSuccess(reply -> reply.send(context.response()));
  }

  private static byte[] body(RoutingContext context) {
    Buffer body = context.body().buffer();
    return body == null ? new byte[0] : body.getBytes();
  }

  private static void fail(RoutingContext context) {
    if (context.failure() instanceof Problem problem) {
      Reply.of(problem).send(context.response());
    } else {
      context.next();
    }
  }
}
