package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Answer;
import dev.sluice.cli.Api;
import dev.sluice.cli.Call;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.local.KafkaServer;
import dev.sluice.local.Link;
import dev.sluice.reconciler.Reconciler;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaOutageTest {
  @Test
  void aSendThatTimesOutAndArrivesLateKeepsItsUnitAndNoClaimIsMadeMeanwhile(@TempDir Path dir) {
    try (KafkaServer kafka = new KafkaServer(dir)) {
      Link link = kafka.link();
      kafka.start();
      try (Shop shop = Shop.start(Map.of("SLUICE_KAFKA_BOOTSTRAP", kafka.bootstrap()))) {
        Api cutOff = shop.startGateway(Map.of("SLUICE_KAFKA_BOOTSTRAP", link.address())).api();
        ShopSale sale = shop.sale(2);
        ShopSale other = shop.sale(1);
        sale.via(cutOff).hold("first");
        // With no reconciler and no retry, only the late record itself can reach the ledger.
        shop.stop(Reconciler.class);
        link.cutSilently();

        Answer unknown = sale.via(cutOff).buy("ann").expect("503 outcome_unknown");

        assertThat(link.faultsFired()).isPositive();
        sale.send(Call.get(unknown.header("Location"))).expect("200 queued");
        sale.buy("bob").expect("409 sold_out");
        Shop.eventually(() -> assertThat(shop.metric("breaker_open{store=\"kafka\"}")).isOne());
        other.via(cutOff).buy("cy").expect("503 unavailable");
        assertThat(other.show().field("queued")).isEqualTo("0");
        sale.via(cutOff).buy("first").expect("201 held");
        sale.via(cutOff).buy("ann").expect("503 outcome_unknown", "503 unavailable");

        link.heal();

        sale.awaitBooks(2, 0, 2, 0);
        Shop.eventually(() -> other.via(cutOff).hold("cy"));
        assertThat(sale.path(sale.via(cutOff).hold("ann"))).isEqualTo(unknown.header("Location"));
        assertThat(sale.ledger().values())
            .hasSize(2)
            .allMatch(each -> each.get("version").asInt() == 1);
        sale.assertAgreement();
      }
    }
  }
}
