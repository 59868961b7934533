package dev.sluice.common.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Names;
import dev.sluice.common.model.Problem;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How every HTTP server in Sluice is set up, and how it reads a request. */
public final class Http {
  private static final int HEADER_BYTES = 16 * 1024;
  private static final byte[] EMPTY = {};

  private Http() {}

  public static Vertx vertx(int eventLoops) {
    return Vertx.vertx(
        new VertxOptions()
            .setEventLoopPoolSize(eventLoops)
            .setPreferNativeTransport(true)
            .setFileSystemOptions(
                new FileSystemOptions()
                    .setClassPathResolvingEnabled(false)
                    .setFileCachingEnabled(false)));
  }

  public static HttpServerOptions options() {
    return new HttpServerOptions()
        .setHttp2ClearTextEnabled(false)
        .setPerMessageWebSocketCompressionSupported(false)
        .setPerFrameWebSocketCompressionSupported(false)
        .setHandle100ContinueAutomatically(true)
        .setMaxHeaderSize(HEADER_BYTES)
        .setAcceptBacklog(16_384);
  }

  public static Future<HttpServer> listen(HttpServer server, Settings.Address address) {
    return server
        .invalidRequestHandler(Http::refuseMalformed)
        .listen(address.port(), address.host())
        .recover(
            failure ->
                Future.failedFuture(
                    new SettingError(
                        address.setting(),
                        String.format(
                            "is %s:%d, where Sluice cannot listen: %s",
                            address.host(), address.port(), Async.describe(failure)))));
  }

  /** Collects a body. One past the limit is refused as soon as that is known. */
  public static void readBody(
      HttpServerRequest request, int limit, Consumer<byte[]> done, Consumer<Problem> refused) {
    String declared = request.getHeader(io.vertx.core.http.HttpHeaders.CONTENT_LENGTH);
    if (declared != null && Long.parseLong(declared) > limit) {
      refused.accept(tooLarge(limit));
      return;
    }
    Body body = new Body(limit, refused);
    request.handler(body).endHandler(end -> body.finish(done));
  }

  public static @Nullable String parameter(HttpServerRequest request, String name) {
    return parameters(request).get(name);
  }

  /** The query's parameters. Semicolons are ordinary characters. */
  public static MultiMap parameters(HttpServerRequest request) {
    try {
      return request.params(true);
    } catch (IllegalArgumentException e) {
      throw Problem.invalid("The query string is not properly percent-encoded.");
    }
  }

  /** The {@code Idempotency-Key} header, which may be bare or a quoted string, in UTF-8. */
  public static String idempotencyKey(@Nullable String header) {
    if (header == null) {
      throw Problem.invalid("The Idempotency-Key header is required.");
    }
    String key = header;
    if (key.length() >= 2 && key.startsWith("\"") && key.endsWith("\"")) {
      key = key.substring(1, key.length() - 1).replaceAll("\\\\([\"\\\\])", "$1");
    }
    if (!CharMatcher.ascii().matchesAllOf(key)) {
      try {
        key = UTF_8.newDecoder().decode(ISO_8859_1.encode(key)).toString();
      } catch (CharacterCodingException e) {
        throw Problem.invalid("Idempotency-Key is not valid UTF-8.");
      }
    }
    return Names.check("Idempotency-Key", key);
  }

  /** A file that is packed beside a class. */
  public static byte[] resource(Class<?> owner, String name) {
    try (InputStream in = requireNonNull(owner.getResourceAsStream(name), name)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Problem tooLarge(int limit) {
    return new Problem(Code.TOO_LARGE, "The body is larger than " + limit + " bytes.");
  }

  private static void refuseMalformed(HttpServerRequest request) {
    Throwable cause = request.decoderResult().cause();
    Problem problem =
        cause instanceof TooLongHttpHeaderException || cause instanceof TooLongHttpLineException
            ? new Problem(Code.TOO_LARGE, "The URL is over 4 KiB or the headers are over 16 KiB.")
            : Problem.invalid("The request line or a header is not valid HTTP.");
    Reply.of(problem).send(request.response().putHeader("Connection", "close"));
    request.connection().close();
  }

  private static final class Body implements Handler<Buffer> {
    private final int limit;
    private final Consumer<Problem> refused;
    private @Nullable Buffer bytes;
    private boolean over;

    Body(int limit, Consumer<Problem> refused) {
      this.limit = limit;
      this.refused = refused;
    }

    @Override
    public void handle(Buffer chunk) {
      if (over) {
        return;
      }
      bytes = bytes == null ? chunk : bytes.appendBuffer(chunk);
      if (bytes.length() > limit) {
        over = true;
        bytes = null;
        refused.accept(tooLarge(limit));
      }
    }

    void finish(Consumer<byte[]> done) {
      if (!over) {
        done.accept(bytes == null ? EMPTY : bytes.getBytes());
      }
    }
  }
}
