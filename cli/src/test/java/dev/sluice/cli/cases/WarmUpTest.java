package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Node;
import dev.sluice.cli.Shop;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WarmUpTest {
  @Test
  void aGatewayWarmsUpBeforeItIsReadyAndLeavesNoTrace() {
    try (Shop shop = Shop.migrated(Map.of());
        CommandTopic commands = new CommandTopic(shop)) {
      shop.startWorker();
      shop.startAdmin();
      Node gateway = shop.startGateway(Map.of("SLUICE_WARM_UP_SECONDS", "1"));

      assertThat(commands.records()).as("the made-up crowd's purchases").isNotEmpty();
      commands.awaitRead();
      assertThat(shop.number("SELECT count(*) FROM reservations")).isZero();
      assertThat(shop.number("SELECT count(*) FROM journal")).isZero();
      assertThat(commands.deadLetters()).isEmpty();
      assertThat(shop.events()).isEmpty();
      assertThat(shop.redis().keys(shop.namespace() + ":warm-up*")).isEmpty();
      assertThat(gateway.metric("requests_total")).isZero();
      shop.sale(1).hold("ann");
    }
  }
}
