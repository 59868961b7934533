package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CrowdTest {
  private static final int BUYERS = 20_000;

  @Test
  void twentyThousandBuyersWhoEachAskTwiceGetExactlyTheThousandUnits() {
    try (Shop shop = Shop.start()) {
      shop.startGateway();
      shop.startWorker();
      Shop.eventually(
          () ->
              assertThat(shop.running(dev.sluice.worker.Worker.class))
                  .allMatch(worker -> worker.metric("worker_partitions") == 1));
      ShopSale sale = shop.sale(1000);

      // A buyer's two requests are sent close together, so that many pairs race each other.
      List<Answer> answers =
          Crowd.send(shop.gateways(), 128, 2 * BUYERS, i -> sale.purchase("b" + i / 2));

      Set<String> winners = new HashSet<>();
      for (List<Answer> pair : Lists.partition(answers, 2)) {
        if (pair.get(0).ok()) {
          assertThat(pair.get(1).expect("202 queued", "201 held").id()).isEqualTo(pair.get(0).id());
          winners.add(pair.get(0).id());
        } else {
          pair.forEach(answer -> answer.expect("409 sold_out"));
        }
      }
      sale.awaitBooks(1000, 0, 1000, 0);
      assertThat(sale.ledger().keySet()).hasSize(1000).isEqualTo(winners);
      assertThat(shop.running(dev.sluice.gateway.Gateway.class))
          .allMatch(gateway -> gateway.metric("requests_total") > BUYERS / 10);
      sale.assertAgreement();
    }
  }
}
