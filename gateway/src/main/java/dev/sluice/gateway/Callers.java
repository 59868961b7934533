package dev.sluice.gateway;

import dev.sluice.common.model.Code;
import dev.sluice.common.runtime.Keys;
import dev.sluice.common.runtime.Reply;
import dev.sluice.common.runtime.Settings;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells who sent a request: the shop's backend, or a buyer with a token. */
final class Callers implements AutoCloseable {
  private static final Reply NO_TOKEN =
      Reply.of(
          Code.UNAUTHORIZED, "Send the service key or a buyer's token as Authorization: Bearer.");

  private final Keys keys;
  private final RateLimiter rates;
  private final BuyerTokens tokens;

  Callers(Settings settings) {
    keys = Keys.required(settings, "SLUICE_SERVICE_KEY", "service");
    rates = new RateLimiter(settings);
    tokens = new BuyerTokens(settings);
  }

  boolean isService(HttpServerRequest request) {
    return keys.nameOf(bearer(request)) != null;
  }

  /** Goes on with the caller, or answers the request. */
  void identify(Exchange exchange, EventLoop loop, Consumer<Caller> next) {
    String token = bearer(exchange.request);
    String key = keys.nameOf(token);
    if (key != null) {
      next.accept(new Caller(key, null));
    } else if (token == null) {
      exchange.send(NO_TOKEN);
    } else {
      tokens.verify(
          token,
          exchange,
          loop,
          buyer -> {
            if (rates.allows(buyer, exchange.arrived)) {
              next.accept(new Caller("buyer", buyer));
            } else {
              exchange.send(Replies.RATE_LIMITED);
            }
          });
    }
  }

  private static @Nullable String bearer(HttpServerRequest request) {
    return Keys.bearer(request.getHeader(HttpHeaders.AUTHORIZATION));
  }

  @Override
  public void close() {
    tokens.close();
  }
}
