package dev.sluice.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.common.queue.Outlet;
import dev.sluice.local.Ports;
import dev.sluice.local.RedisServer;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepairCommandsTest {
  private static Shop shop;

  @BeforeAll
  static void start() {
    shop = Shop.start();
  }

  @AfterAll
  static void stop() {
    shop.close();
  }

  @Test
  void reconcileTellsByItsStatusWhetherDriftRemains() {
    ShopSale sale = shop.sale(10);
    String reconcile = "reconcile --sale " + sale.id();
    assertThat(Run.sluice(shop, reconcile).text()).isEqualTo("Checked 1 sale: no drift.\n");

    shop.redis().hset(sale.gateKey("meta"), "available:0", "7");
    assertThat(Run.sluice(shop, reconcile + " --dry-run").exits(1).out())
        .containsPattern("shoe .* 10 +7 +no");
    assertThat(
            Run.sluice(shop, reconcile + " --json").json().at("/findings/0/repaired").asBoolean())
        .isTrue();

    shop.redis().hset(sale.gateKey("meta"), "available:0", "7");
    assertThat(Run.sluice(shop, reconcile + " --fail-on-repair").exits(1).out())
        .contains("1 repaired");
    Run.sluice(shop, reconcile + " --fail-on-repair").exits(0);
    Run.sluice(shop, "reconcile --sale missing").fails(2, "no sale");
  }

  @Test
  void aDeadLetterIsListedAndSentAgain() {
    assertThat(Run.sluice(shop, "dead-letters list").text()).isEmpty();
    try (Outlet outlet = new Outlet(shop.kafka())) {
      outlet.send(new ProducerRecord<>(shop.kafka().commands(), 1, null, "junk".getBytes(UTF_8)));
      outlet.flush();
    }
    Shop.eventually(() -> assertThat(Run.sluice(shop, "dead-letters list").text()).hasLineCount(2));
    JsonNode letter = Run.sluice(shop, "dead-letters list --json").json();
    assertThat(letter.path("partition").asInt()).isEqualTo(1);
    assertThat(Base64.getDecoder().decode(letter.path("record").asText()))
        .asString(UTF_8)
        .isEqualTo("junk");

    Run.sluice(shop, "dead-letters resend 99").fails(1, "99");
    assertThat(Run.sluice(shop, "dead-letters resend " + letter.path("id")).text())
        .contains("1 dead letter ");
    Shop.eventually(
        () -> assertThat(Run.sluice(shop, "dead-letters list --json").text()).hasLineCount(2));
  }

  @Test
  void doctorPassesAWorkingDeploymentAndWarnsOfItsSingleCopies() {
    assertThat(Run.sluice(shop, "doctor --strict").exits(1).out())
        .containsPattern("postgres +schema +ok")
        .containsPattern("postgres +fsync +ok")
        .containsPattern("redis +clock +ok")
        .containsPattern("kafka +workers +ok")
        .containsPattern("kafka +commands replication +warn")
        .contains("0 failures");
    assertThat(Run.sluice(shop, "doctor --json").json().path("checks").findValuesAsText("result"))
        .containsOnly("ok", "warn");
  }

  @Test
  void doctorSaysWhatToChange(@TempDir Path dir) {
    Path shipped = Path.of(System.getProperty("sluice.home"), "deploy/redis.conf");
    try (RedisServer redis =
        new RedisServer(dir, "include " + shipped, "maxmemory-policy allkeys-lru")) {
      redis.start();
      Map<String, String> settings = Run.environment(shop);
      settings.put("SLUICE_REDIS_URL", redis.url());
      settings.put("SLUICE_NAMESPACE", "never-migrated");
      settings.compute(
          "SLUICE_DATABASE_URL", (name, url) -> url + "?options=-c%20synchronous_commit=off");
      assertThat(Run.sluice(settings, "doctor").exits(1).out())
          .containsPattern("redis +latency monitor +ok")
          .containsPattern("redis +memory +ok")
          .contains(
              "fail: redis eviction policy: Set maxmemory-policy to noeviction",
              "fail: kafka topics: Run `sluice migrate`",
              "fail: postgres synchronous_commit: Turn synchronous_commit on",
              "fail: postgres schema: Run `sluice migrate`");
    }
  }

  @Test
  void migrateWaitsForAStoreThatTurnsItAwayAtFirst(@TempDir Path dir) {
    try (RedisServer redis = new RedisServer(dir)) {
      redis.start();
      Map<String, String> settings = Run.environment(shop);
      settings.put("SLUICE_REDIS_URL", redis.url());
      settings.put("SLUICE_NAMESPACE", shop.namespace() + "-late");
      redis.command("ACL", "SETUSER", "default", "-evalsha");

      CompletableFuture<Run> migrate =
          CompletableFuture.supplyAsync(() -> Run.sluice(settings, "migrate"));
      Shop.eventually(() -> assertThat(redis.command("INFO", "errorstats")).contains("NOPERM"));
      redis.command("ACL", "SETUSER", "default", "+evalsha");
      assertThat(migrate.join().text()).contains("up to date");
    }
  }

  @Test
  void doctorChecksTheOtherStoresWhileOneIsAway() {
    Map<String, String> settings = Run.environment(shop);
    settings.put("SLUICE_REDIS_URL", "redis://:hidden-password@127.0.0.1:" + Ports.free());
    settings.remove("SLUICE_KAFKA_BOOTSTRAP");
    assertThat(Run.sluice(settings, "doctor").exits(1).out())
        .containsPattern("redis +reachable +fail")
        .contains("SLUICE_KAFKA_BOOTSTRAP is not set")
        .containsPattern("postgres +schema +ok")
        .doesNotContain("hidden-password");
  }
}
