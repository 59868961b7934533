package dev.sluice.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import com.google.common.net.InetAddresses;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.MACSigner;
import dev.sluice.common.model.Sale;
import dev.sluice.common.queue.CommandSender;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Keys;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Resources;
import dev.sluice.common.runtime.Settings;
import dev.sluice.reserver.Sandbox;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sells to a made-up crowd until the JIT compiler has nothing left to do, since a real sale is over
 * before it would. The crowd has its own port, keys, metrics and gate, and its commands go to the
 * lane that workers skip, so neither the books nor the events ever hear of it.
 */
final class WarmUp {
  private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);
  private static final int CONNECTIONS = 128;
  private static final int UNITS = 2_048;

  /** Enough for the optimising compiler to have been asked for every method on the way. */
  private static final int LEAST_ROUNDS = 16;

  private final Settings real;
  private final Settings settings;
  private final String key = Keys.generate();
  private final String secret = Keys.generate();
  private final boolean tokens;
  private final List<String> signed = new ArrayList<>();

  WarmUp(Settings real) {
    this.real = real;
    tokens =
        real.optional("SLUICE_JWT_SECRET")
            .or(() -> real.optional(PublishedKeys.SETTING))
            .isPresent();
    settings =
        new Settings(
            Map.of(
                "SLUICE_GATEWAY_LISTEN",
                "127.0.0.1:0",
                "SLUICE_SERVICE_KEY",
                key,
                "SLUICE_JWT_SECRET",
                secret,
                "SLUICE_CORS_ORIGINS",
                String.join(",", real.list("SLUICE_CORS_ORIGINS"))));
  }

  /** Gives up at the first failure: a cold gateway is better than none. */
  void run(Vertx vertx, CommandSender sender, Duration limit) {
    Stopwatch time = Stopwatch.createStarted();
    try (Resources resources = new Resources()) {
      Sandbox sandbox = resources.add(new Sandbox(real));
      Sale sale = sandbox.restock(UNITS);
      Callers callers = resources.add(new Callers(settings));
      Front front =
          new Front(
              new Services(
                  GatewaySettings.read(settings),
                  sandbox.redis(),
                  sender,
                  callers,
                  new Cors(settings),
                  new Meters(new Metrics())),
              2);
      String deployment = vertx.deployVerticle(front).await();
      resources.onClose(() -> vertx.undeploy(deployment).await());
      CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
      int rounds = 0;
      for (int quiet = 0; quiet < 4 && time.elapsed().compareTo(limit) < 0; rounds++) {
        long compiled = compiler.getTotalCompilationTime();
        sell(front.port(), sale, rounds);
        sale = sandbox.restock(UNITS);
        quiet =
            rounds >= LEAST_ROUNDS && compiler.getTotalCompilationTime() - compiled < 10
                ? quiet + 1
                : 0;
      }
      LOG.info("Warmed up in {} ms, on {} made-up sales", time.elapsed().toMillis(), rounds);
    } catch (IOException | JOSEException | RuntimeException e) {
      if (!Thread.currentThread().isInterrupted()) {
        LOG.warn("Stopped warming up, so the first requests will be slower: {}", Async.describe(e));
      }
    }
  }

  /** One sale: mostly purchases, and every fourth time as many refusals after them. */
  private void sell(int port, Sale sale, int round) throws IOException, JOSEException {
    List<Socket> sockets = new ArrayList<>();
    try (Resources resources = new Resources()) {
      while (sockets.size() < CONNECTIONS) {
        Socket socket = resources.add(new Socket(InetAddresses.forString("127.0.0.1"), port));
        socket.setSoTimeout(10_000);
        sockets.add(socket);
      }
      byte[] answer = new byte[4_096];
      for (int buyer = 0; buyer < (round % 4 == 1 ? 3 * UNITS : UNITS); ) {
        for (Socket socket : sockets) {
          socket.getOutputStream().write(request(sale, buyer++, round).getBytes(UTF_8));
        }
        for (Socket socket : sockets) {
          // Every answer is one JSON object.
          for (int read = 0; read == 0 || answer[read - 1] != '}'; ) {
            read = socket.getInputStream().read(answer);
            Preconditions.checkState(read > 0, "the connection was closed");
          }
        }
      }
    }
  }

  /** Requests vary, or the compiler would leave out the branches that real ones take. */
  private String request(Sale sale, int buyer, int round) throws JOSEException {
    String path = "/v1/sales/" + sale.id();
    if (buyer % 97 == 0) {
      return "GET " + path + " HTTP/1.1\r\nHost: warm-up\r\n\r\n";
    }
    int name = buyer % 61 == 0 ? buyer - 1 : buyer;
    String body =
        "{\"buyer\":\"buyer-"
            + name
            + "\",\"items\":[{\"sku\":\"a\""
            + (name % 3 == 0 ? "}" : name % 7 == 0 ? "}, {\"sku\": \"b\"}" : ",\"quantity\":1}")
            + (name % 5 == 0 ? "],\"reference\":\"cart\"}" : "]}");
    return "POST "
        + path
        + "/reservations HTTP/1.1\r\nHost: warm-up\r\n"
        + (name % 2 == 0 ? "Content-Type: application/json" : "user-agent: warm-up\r\nAccept: */*")
        + "\r\nContent-Length: "
        + body.length()
        + "\r\nAuthorization: Bearer "
        + (tokens && round % 4 == 2 ? token(name) : key)
        + "\r\nIdempotency-Key: key-"
        + name
        + "\r\n\r\n"
        + body;
  }

  private String token(int buyer) throws JOSEException {
    while (signed.size() <= buyer) {
      JWSObject token =
          new JWSObject(
              new JWSHeader(JWSAlgorithm.HS256),
              new Payload("{\"sub\":\"buyer-" + signed.size() + "\",\"exp\":9999999999}"));
      token.sign(new MACSigner(secret));
      signed.add(token.serialize());
    }
    return signed.get(buyer);
  }
}
