package dev.sluice.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.Api;
import dev.sluice.cli.Main;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.common.model.Json;
import dev.sluice.common.runtime.Async;
import dev.sluice.local.ChildProcess;
import dev.sluice.local.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One {@code sluice serve} process, from its start to SIGTERM. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RoleProcessTest {
  private static final Path HOME = Path.of(System.getProperty("sluice.home"));

  @TempDir static Path dir;
  private static Shop shop;
  private static ChildProcess serve;
  private static Api ops;
  private static ShopSale sale;

  @BeforeAll
  static void start() {
    shop = Shop.migrated(Map.of("SLUICE_LOG_FORMAT", "json", "SLUICE_DRAIN_SECONDS", "3"));
    serve = ChildProcess.start("serve", java("serve", shop.environment()), dir.resolve("log"));
    serve.awaitOutput("\"Ready\"", Duration.ofMinutes(2));
    ops = new Api(port("ops"), null);
    new Api(port("admin"), Shop.ADMIN_KEY)
        .put("/v1/sales/drop", "{starts_at: 'now', items: [{sku: 'shoe', stock: 5}]}")
        .expect("201");
    sale = shop.saleNamed("drop").via(new Api(port("gateway"), Shop.SERVICE_KEY));
    sale.hold("ann");
  }

  @AfterAll
  static void stop() {
    serve.close();
    shop.close();
  }

  private static ProcessBuilder java(String command, Map<String, String> settings) {
    ProcessBuilder java =
        new ProcessBuilder(
            Programs.jdk("java"),
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            command);
    java.environment().putAll(settings);
    return java;
  }

  private static int port(String name) {
    return Integer.parseInt(
        matches(serve.output(), name + " http://127.0.0.1:(\\d+)").iterator().next());
  }

  private static Set<String> matches(String text, String pattern) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toSet());
  }

  private static String read(String file) throws IOException {
    return Files.readString(HOME.resolve(file));
  }

  @Test
  void everyMetricThatTheDashboardAndTheAlertsNameExists() throws IOException {
    Set<String> named =
        matches(
            read("deploy/monitoring/dashboard.json") + read("deploy/monitoring/alerts.yaml"),
            "(sluice_\\w+)");
    assertThat(named).hasSizeGreaterThan(30);
    Shop.eventually(
        () ->
            assertThat(matches(ops.get("/metrics").text(), "(?m)^(sluice_\\w+)"))
                .containsAll(named));
    assertThat(ops.get("/metrics").text())
        .contains("outcome=\"unavailable\"", "outcome=\"outcome_unknown\"");
  }

  @Test
  void theManualCoversEveryMetricAndAlert() throws IOException {
    assertThat(matches(read("docs/reference.md"), "`(\\w+)[`{]"))
        .containsAll(matches(ops.get("/metrics").text(), "# TYPE sluice_(\\w+)"));
    assertThat(matches(read("docs/operate.md"), "`(Sluice\\w+)`"))
        .isEqualTo(matches(read("deploy/monitoring/alerts.yaml"), "alert: (\\w+)"));
  }

  @Test
  void aTakenPortEndsASecondProcessWithTheSettingsName() throws Exception {
    Map<String, String> settings = new HashMap<>(shop.environment());
    settings.put("SLUICE_OPS_LISTEN", "127.0.0.1:" + ops.port());
    Run.process(java("worker", settings)).fails(2, "SLUICE_OPS_LISTEN", "cannot listen");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void sigtermFailsReadinessKeepsSellingMeanwhileAndLeavesTheGroup() {
    assertThat(ops.get("/readyz").status()).isEqualTo(200);
    assertThat(workers()).isEqualTo(1);
    serve.handle().destroy();
    Shop.eventually(() -> assertThat(ops.get("/readyz").status()).isEqualTo(503));
    assertThat(ops.get("/healthz").status()).isEqualTo(200);
    sale.buy("bob").expect("201 held");

    assertThat(serve.awaitExit(Duration.ofMinutes(1))).isEqualTo(143);
    assertThat(workers()).isZero();
    List<JsonNode> log =
        serve.output().lines().map(line -> Json.read(line.getBytes(UTF_8))).toList();
    assertThat(log).extracting(line -> line.path("level").asText()).doesNotContain("ERROR");
    assertThat(log).extracting(line -> line.path("message").asText()).endsWith("Stopped");
    assertThat(serve.output()).doesNotContain(Shop.ADMIN_KEY, Shop.SERVICE_KEY, Shop.JWT_SECRET);
  }

  private static int workers() {
    String group = shop.kafka().group();
    return Async.join(shop.stores().topics().admin().describeConsumerGroups(List.of(group)).all())
        .get(group)
        .members()
        .size();
  }
}
