package dev.sluice.common.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Problem;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import org.jspecify.annotations.Nullable;

/** A whole response. It is immutable, so a common refusal is built once and sent many times. */
public final class Reply {
  private static final CharSequence JSON = HttpHeaders.createOptimized("application/json");
  private static final CharSequence PROBLEM =
      HttpHeaders.createOptimized("application/problem+json");
  private static final CharSequence WWW_AUTHENTICATE =
      HttpHeaders.createOptimized("www-authenticate");
  private static final CharSequence ONE_SECOND = HttpHeaders.createOptimized("1");

  private final int status;
  private final @Nullable Code code;
  private final CharSequence type;
  private final Buffer body;

  private Reply(int status, @Nullable Code code, CharSequence type, byte[] body) {
    this.status = status;
    this.code = code;
    this.type = type;
    this.body = Buffer.buffer(body);
  }

  public static Reply json(int status, byte[] body) {
    return new Reply(status, null, JSON, body);
  }

  public static Reply json(int status, JsonNode body) {
    return json(status, Json.bytes(body));
  }

  public static Reply file(String type, byte[] body) {
    return file(200, type, body);
  }

  public static Reply file(int status, String type, byte[] body) {
    return new Reply(status, null, type, body);
  }

  public static Reply of(Code code, String detail) {
    return of(new Problem(code, detail));
  }

  /** An RFC 9457 problem. Its {@code type} is the default, so its title is the status's. */
  public static Reply of(Problem problem) {
    return of(problem, Json.object());
  }

  public static Reply of(Problem problem, ObjectNode attached) {
    Code code = problem.code();
    ObjectNode body = Json.object();
    body.put("title", HttpResponseStatus.valueOf(code.status()).reasonPhrase());
    body.put("status", code.status()).put("code", code.wire()).put("detail", problem.detail());
    return new Reply(code.status(), code, PROBLEM, Json.bytes(body.setAll(attached)));
  }

  public int status() {
    return status;
  }

  /** The problem's code, or null for a success. */
  public @Nullable Code code() {
    return code;
  }

  public void send(HttpServerResponse response) {
    if (response.ended() || response.closed()) {
      return;
    }
    MultiMap headers = response.setStatusCode(status).headers();
    headers.add(HttpHeaders.CONTENT_TYPE, type);
    if (status == 429 || status == 503) {
      headers.add(HttpHeaders.RETRY_AFTER, ONE_SECOND);
    } else if (status == 401) {
      headers.add(WWW_AUTHENTICATE, "Bearer");
    }
    response.end(body);
  }
}
