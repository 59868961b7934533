package dev.sluice.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.common.runtime.Role;
import dev.sluice.local.ChildProcess;
import dev.sluice.local.Ports;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Times the packaged executable, from its launch to its exit. */
@Tag("measure")
class CommandTimesIT {
  private static final int RESERVATIONS = 1_000_000;

  @TempDir Path dir;

  @Test
  void aSaleCommandAnswersWithinOneAndAHalfSeconds() throws Exception {
    Release release = Release.unpack(dir);
    try (Shop shop = Shop.start()) {
      String id = shop.sale(10).id();
      for (String command :
          List.of(
              "list",
              "show " + id,
              "pause " + id,
              "restock " + id + " shoe 1",
              "create new-# --starts-at now --item shoe=5")) {
        long[] millis = new long[5];
        for (int i = 0; i < millis.length; i++) {
          millis[i] =
              millis(release.sluice(Run.environment(shop), "sale " + command.replace("#", "" + i)));
        }
        Arrays.sort(millis);
        System.out.printf(
            "sluice sale %s: median %d ms, slowest %d ms%n", command, millis[2], millis[4]);
        assertThat(millis[2]).isLessThan(1500);
      }
    }
  }

  @Test
  @Timeout(600)
  void aMillionReservationsAreExportedWithin15SecondsInSmallHeaps() throws Exception {
    Release release = Release.unpack(dir);
    try (Shop shop = Shop.start()) {
      ShopSale sale = shop.sale(10);
      sale.confirm(sale.hold("ann")).expect("200 confirmed");
      shop.stop(Role.class);
      multiplyTheReservation(shop);

      String address = "127.0.0.1:" + Ports.free();
      Map<String, String> settings = new HashMap<>(shop.environment());
      settings.putAll(
          Map.of(
              "SLUICE_JAVA_OPTS",
              "-Xmx256m",
              "SLUICE_ADMIN_LISTEN",
              address,
              "SLUICE_ADMIN_URL",
              "http://" + address));
      try (ChildProcess admin =
          ChildProcess.start("admin", release.sluice(settings, "admin"), dir.resolve("log"))) {
        admin.awaitOutput("Ready", Duration.ofMinutes(1));
        long millis = millis(release.sluice(settings, "sale export " + sale.id() + " -o all.csv"));
        Path file = dir.resolve("all.csv");
        System.out.printf(
            "Exported %,d reservations (%d MB) in %,d ms%n",
            RESERVATIONS, Files.size(file) / 1_000_000, millis);
        try (Stream<String> lines = Files.lines(file)) {
          assertThat(lines.count()).isEqualTo(RESERVATIONS + 1);
        }
        assertThat(millis).isLessThan(15_000);
      }
    }
  }

  /** Copies the one real row, with scattered keys and a time of its own for each copy. */
  private static void multiplyTheReservation(Shop shop) {
    for (int first = 1; first < RESERVATIONS; first += 50_000) {
      shop.execute(
          """
          insert into reservations (lane, buyer_hash, key_hash, queued_at, decided_at, expires_at, confirmed_at,
                                    version, limit_per_buyer, hold_seconds, lines, status, buyer, payment_reference)
          select lane, hashint8extended(n, 1), n, queued_at + later, decided_at + later, expires_at + later, confirmed_at + later,
                 version, limit_per_buyer, hold_seconds, lines, status, 'buyer-' || n, 'payment-' || n
          from reservations, generate_series(?::bigint, ?) n, lateral (select n * interval '1 ms' as later) gap
          where buyer = 'ann'
          """,
          first,
          Math.min(first + 49_999, RESERVATIONS - 1));
    }
  }

  private static long millis(ProcessBuilder command) throws Exception {
    Stopwatch watch = Stopwatch.createStarted();
    Run.process(command).exits(0);
    return watch.elapsed().toMillis();
  }
}
