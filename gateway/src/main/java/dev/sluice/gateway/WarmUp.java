package dev.sluice.gateway;

import com.google.common.base.Stopwatch;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.MACSigner;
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
import java.time.Duration;
import java.util.HashMap;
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
  private static final int UNITS = 8 * WarmUpCrowd.CONNECTIONS;

  /** Enough for the optimising compiler to have been asked for every method on the way. */
  private static final int LEAST_ROUNDS = 5;

  private static final int QUIET_MILLIS = 80;

  private final Settings real;
  private final Settings settings;
  private final String key = Keys.generate();
  private final String secret = Keys.generate();
  private final boolean tokens;
  private final Map<Integer, String> signed = new HashMap<>();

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
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    try {
      int rounds = 0;
      for (int quiet = 0; quiet < 2 && time.elapsed().compareTo(limit) < 0; rounds++) {
        long before = compiler.getTotalCompilationTime();
        round(vertx, sender);
        long compiling = compiler.getTotalCompilationTime() - before;
        quiet = rounds >= LEAST_ROUNDS && compiling < QUIET_MILLIS ? quiet + 1 : 0;
      }
      LOG.info("Warmed up in {} ms, in {} rounds", time.elapsed().toMillis(), rounds);
    } catch (IOException | RuntimeException e) {
      if (!Thread.currentThread().isInterrupted()) {
        LOG.warn("Stopped warming up, so the first requests will be slower: {}", Async.describe(e));
      }
    }
  }

  /**
   * Each round sets up and clears away all that it uses. The JVM discards compiled code that meets
   * something new, so a first clearing away at the very end would undo much of the work.
   */
  private void round(Vertx vertx, CommandSender sender) throws IOException {
    try (Resources resources = new Resources()) {
      Sandbox sandbox = resources.add(new Sandbox(real));
      sandbox.restock(UNITS);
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
      WarmUpCrowd crowd = new WarmUpCrowd(resources, front.port());

      // Twice as many are refused as can buy.
      crowd.buy(3 * UNITS, buyer -> key);
      sandbox.restock(UNITS);
      crowd.buy(UNITS, buyer -> tokens ? signed.computeIfAbsent(buyer, this::token) : key);
      sandbox.restock(3 * UNITS);
      crowd.buy(2 * UNITS, buyer -> key);
      crowd.leave(key);
    }
  }

  private String token(int buyer) {
    JWSObject token =
        new JWSObject(
            new JWSHeader(JWSAlgorithm.HS256),
            new Payload("{\"sub\":\"buyer-" + buyer + "\",\"exp\":9999999999}"));
    try {
      token.sign(new MACSigner(secret));
    } catch (JOSEException e) {
      throw new IllegalStateException("A generated key is long enough", e);
    }
    return token.serialize();
  }
}
