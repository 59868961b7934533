package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.cli.Tokens;
import dev.sluice.local.SharedStack;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

class SalePageTest extends SharedShop {
  @ConcurrentTest
  void thePageFollowsASaleThroughEveryState() {
    ShopSale sale = shop.sale(1, "starts_at: '" + Instant.now().plusSeconds(3600) + "'");
    awaitState(sale, "scheduled");

    sale.patch("starts_at: '" + Instant.now().minusSeconds(1) + "'").expect("200");
    awaitState(sale, "open");
    assertThat(sale.page().field("items/0/in_stock")).isEqualTo("true");

    sale.hold("ann");
    awaitState(sale, "sold_out");
    assertThat(sale.page().field("items/0/in_stock")).isEqualTo("false");

    sale.patch("paused: true").expect("200");
    awaitState(sale, "paused");

    Instant end = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    sale.patch("paused: false, ends_at: '" + end + "'").expect("200");
    awaitState(sale, "ended");
    assertThat(sale.page().time("ends_at")).isEqualTo(end);
    assertThat(sale.page().time("server_time")).isBetween(end, Instant.now());
  }

  @ConcurrentTest
  void stockFiguresAreForTheServiceKeyUnlessTheSaleShowsThem() {
    ShopSale sale = shop.sale(7);
    Call page = Call.get(sale.path());

    assertThat(sale.send(page).field("items/0/available")).isEqualTo("7");
    assertThat(sale.page().json().get("items"))
        .isEqualTo(Call.json("[{sku: 'shoe', in_stock: true}]"));
    assertThat(sale.send(page.as(Tokens.of("ann"))).expect("200").text())
        .doesNotContain("available");

    sale.patch("show_stock: true").expect("200");

    Shop.eventually(() -> assertThat(sale.page().field("items/0/available")).isEqualTo("7"));
  }

  @ConcurrentTest
  void aSaleOpensAndEndsByTheClockAlone() {
    ShopSale sale = shop.sale(1_000_000, "starts_at: '2099-01-01T00:00:00Z'");
    Instant start = Instant.now().plusSeconds(2).truncatedTo(ChronoUnit.MILLIS);
    Instant end = start.plusSeconds(2);
    sale.patch("starts_at: '" + start + "', ends_at: '" + end + "'").expect("200");
    Set<String> outcomes = new LinkedHashSet<>();

    Shop.eventually(
        () -> {
          Instant sent = Instant.now();
          String outcome = sale.send(sale.purchase("b" + sent)).outcome();
          Instant answered = Instant.now();
          boolean fits =
              switch (outcome) {
                case "409 not_started" -> sent.isBefore(start);
                case "202 queued" -> !answered.isBefore(start) && sent.isBefore(end);
                case "409 ended" -> !answered.isBefore(end);
                default -> false;
              };
          outcomes.add(fits ? outcome : outcome + " between " + sent + " and " + answered);
          assertThat(outcome).isEqualTo("409 ended");
        });

    assertThat(outcomes).containsExactly("409 not_started", "202 queued", "409 ended");
  }

  /** It changes the JVM's zone, so it runs alone. */
  @Test
  void aStartTimeMeansTheSameInstantInEveryZone() {
    String database = shop.namespace() + "_zoned";
    shop.execute("CREATE DATABASE " + database);
    shop.execute("ALTER DATABASE " + database + " SET timezone = 'Asia/Kathmandu'");
    String url = SharedStack.get().databaseUrl().replaceFirst("[^/]+$", database);
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/Los_Angeles"));
    try (Shop zoned = Shop.start(Map.of("SLUICE_DATABASE_URL", url))) {
      ShopSale sale = zoned.sale(1, "starts_at: '2099-03-01T20:00:00+08:00'");
      assertThat(sale.page().field("starts_at")).isEqualTo("2099-03-01T12:00:00Z");
      assertThat(sale.show().field("starts_at")).isEqualTo("2099-03-01T12:00:00Z");
      sale.patch("starts_at: '2099-03-01T20:00:00'").expect("400 invalid_request").naming("offset");

      OffsetDateTime now = OffsetDateTime.now(ZoneOffset.ofHours(8));
      sale.patch("starts_at: '" + now.plusMinutes(1) + "'").expect("200");
      sale.buy("ann").expect("409 not_started");
      sale.patch("starts_at: '" + now + "'").expect("200");
      assertThat(sale.buy("ann").expect("201 held").time("held_at"))
          .isBetween(now.toInstant(), Instant.now());
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  private static void awaitState(ShopSale sale, String state) {
    Shop.eventually(() -> assertThat(sale.page().expect("200").field("state")).isEqualTo(state));
    assertThat(sale.show().field("state")).isEqualTo(state);
  }
}
