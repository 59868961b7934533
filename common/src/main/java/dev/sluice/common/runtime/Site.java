package dev.sluice.common.runtime;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import java.util.Map;

/** Serves a browser's files from the class path. They may load nothing from anywhere else. */
public final class Site {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  private Site() {}

  /** Answers with the file of this name that is packed beside a class. */
  public static Handler<HttpServerRequest> file(Class<?> owner, String name) {
    String type = requireNonNull(TYPES.get(name.substring(name.lastIndexOf('.') + 1)), name);
    Reply reply = Reply.file(type + "; charset=utf-8", Http.resource(owner, name));
    return request ->
        reply.send(
            request
                .response()
                .putHeader("Content-Security-Policy", POLICY)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Referrer-Policy", "no-referrer")
                .putHeader("Cache-Control", "no-cache"));
  }
}
