package dev.sluice.cli.rehearse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.Main;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.model.Json;
import dev.sluice.common.runtime.Keys;
import dev.sluice.common.runtime.Settings;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RehearseCommandTest extends SharedShop {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private int rehearse(Map<String, String> environment, String options) {
    return Main.run(
        new Settings(environment),
        new Terminal(out, err, false),
        ("rehearse " + options).split(" "));
  }

  private int rehearseOnTheShop(String serviceKey, String options) {
    Map<String, String> environment = new HashMap<>(shop.environment());
    environment.put("SLUICE_ADMIN_URL", shop.admin().url());
    environment.put("SLUICE_SERVICE_KEY", serviceKey);
    return rehearse(
        environment, "--gateway " + shop.gateway().url() + " --rate 500 --hold 1 " + options);
  }

  @Test
  void aRehearsalOnADeploymentReportsItsFiguresAndLeavesOnlyAMarkedArchivedSale() {
    int status =
        rehearseOnTheShop(
            Shop.SERVICE_KEY, "--buyers 500 --stock 50 --items 2 --limit 2 --lanes 2 --json");

    JsonNode report = Json.read(out.toByteArray());
    assertThat(status).as(report.toPrettyString()).isZero();
    assertThat(report.path("guarantees").findValuesAsText("passed"))
        .hasSize(7)
        .containsOnly("true");
    assertThat(report.path("purchases").asInt()).isEqualTo(500);
    assertThat(report.path("answers").path("buy: 409 sold_out").asInt()).isPositive();
    assertThat(report.at("/latency_ms/purchase/p99").asDouble()).isPositive();
    assertThat(report.at("/redis/script_calls").asInt()).isPositive();
    assertThat(report.at("/redis/bytes_in").asInt()).isPositive();
    assertThat(report.path("ledger").fieldNames())
        .toIterable()
        .containsExactly("confirmed", "cancelled", "expired");
    assertThat(err.size()).as("progress without a terminal").isZero();
    String sale = report.path("sale").asText();
    assertThat(
            shop.number(
                "select count(*) from sales where id = ? and rehearsal and archived_at is not null",
                sale))
        .isOne();
    assertThat(
            shop.events().stream().filter(event -> event.body().path("sale").asText().equals(sale)))
        .isNotEmpty()
        .allMatch(event -> event.body().path("rehearsal").asBoolean());
  }

  @Test
  void aRehearsalWhoseLedgerIsTamperedWithFails() {
    CompletableFuture<Integer> status =
        CompletableFuture.supplyAsync(
            () -> rehearseOnTheShop(Shop.SERVICE_KEY, "--buyers 500 --pay 100"));
    String disown =
        """
        update reservations r set reference = null from sales s
        where s.id like 'rehearsal-%' and s.archived_at is null and r.lane = s.key and r.reference = '0'
        """;
    await().atMost(Duration.ofSeconds(60)).until(() -> shop.execute(disown) > 0);

    assertThat(status.join()).isOne();
    assertThat(out.toString(UTF_8))
        .containsPattern("G1 no oversell +passed")
        .containsPattern(
            "G3 nothing lost +FAILED \\(1\\)\\n +purchase 0 .* has no verdict in the ledger")
        .contains("p99.9", "script calls", "GC: not measured");
  }

  @Test
  void aKeyThatTheGatewayRefusesStopsTheRehearsalBeforeTheCrowdComes() {
    assertThat(rehearseOnTheShop(Keys.generate(), "--json")).isEqualTo(2);
    assertThat(err.toString(UTF_8))
        .contains("401 unauthorized", "SLUICE_SERVICE_KEY")
        .hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --pay 101                  | --pay must be from 0 to 100.
          --pay 80 --cancel 30       | --cancel must be from 0 to 20.
          --rate 0                   | --rate must be from 1 to 1,000,000.
          --lanes 65                 | --lanes must be from 1 to 64.
          --gateway localhost:8080   | --gateway must be a URL
          --ops http://127.0.0.1:1   | name its gateway with --gateway
          """)
  void aBadOptionIsNamedBeforeAnythingStarts(String options, String message) {
    assertThat(rehearse(Map.of(), options)).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains(message).hasLineCount(1);
  }
}
