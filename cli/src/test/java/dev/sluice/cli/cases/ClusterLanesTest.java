package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.Answer;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.local.RedisCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sales of eight lanes on a real Redis Cluster of three nodes. */
class ClusterLanesTest {
  @TempDir static Path dir;
  private static RedisCluster cluster;
  private static Shop shop;

  @BeforeAll
  static void open() {
    cluster = RedisCluster.start(dir);
    shop = Shop.start(Map.of("SLUICE_REDIS_URL", cluster.url(), "SLUICE_KAFKA_PARTITIONS", "4"));
    shop.startGateway();
  }

  @AfterAll
  static void close() {
    shop.close();
    cluster.close();
  }

  @ConcurrentTest
  void buyersWhoComeOneAtATimeGetEveryLastUnit() {
    ShopSale sale = shop.sale(43, "lanes: 8");
    assertThat(sale.lanes().stream().map(lane -> cluster.owner("{" + lane + "}")).distinct())
        .hasSizeGreaterThan(1);

    for (int i = 0; i < 43; i++) {
      buy(sale, "b" + i, "{sku: 'shoe'}").expect("201 held");
    }

    for (int i = 0; i < 16; i++) {
      buy(sale, "late" + i, "{sku: 'shoe'}").expect("409 sold_out");
    }
    assertThat(sale.journal()).anyMatch(entry -> entry.get("cause").asText().equals("transfer"));
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(43, 0, 43, 0));
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aUnitThatComesBackOnOneLaneGoesToTheNextBuyerOnAny() {
    ShopSale sale = shop.sale(1, "lanes: 8");

    for (int i = 0; i < 10; i++) {
      String id = buy(sale, "b" + i, "{sku: 'shoe'}").expect("201 held").id();
      buy(sale, "late" + i, "{sku: 'shoe'}").expect("409 sold_out");
      if (i % 2 == 0) {
        sale.cancel(id).expect("200 cancelled");
      } else {
        sale.restock(1).expect("200");
      }
    }

    sale.assertAgreement();
  }

  @ConcurrentTest
  void basketsGatherTheirItemsFromAllLanes() {
    ShopSale sale =
        shop.sale(
            "items: [{sku: 'a', stock: 13}, {sku: 'b', stock: 6}, {sku: 'c', stock: 9}], limit_per_buyer: 9, lanes: 8");

    for (int i = 0; i < 6; i++) {
      buy(sale, "b" + i, "{sku: 'a', quantity: 2}, {sku: 'b'}").expect("201 held");
    }

    buy(sale, "x", "{sku: 'a'}, {sku: 'b'}").expect("409 sold_out");
    buy(sale, "x", "{sku: 'a', quantity: 2}, {sku: 'c'}").expect("409 insufficient_stock");
    buy(sale, "x", "{sku: 'a'}, {sku: 'c', quantity: 8}").expect("201 held");
    buy(sale, "y", "{sku: 'c'}").expect("201 held");
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(28, 0, 28, 0));
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aCutAndThePageCountTheStockOfAllLanes() {
    ShopSale sale = shop.sale(20, "lanes: 8, show_stock: true");
    sale.hold("ann");
    Shop.eventually(() -> assertThat(sale.page().field("items/0/available")).isEqualTo("19"));

    sale.restock(-20).expect("409 insufficient_stock").naming("19");
    sale.restock(-18).expect("200");

    buy(sale, "bob", "{sku: 'shoe'}").expect("201 held");
    buy(sale, "cy", "{sku: 'shoe'}").expect("409 sold_out");
    sale.assertAgreement();
  }

  @Test
  void aCrowdTakesAllTheStockAndNobodyPassesTheLimit() {
    ShopSale sale = shop.sale(1001, "lanes: 8, limit_per_buyer: 2");

    List<Answer> answers =
        Crowd.send(shop.gateways(), 64, 3000, i -> sale.purchase("b" + i / 3, "k" + i, 1));

    assertThat(Crowd.outcomes(answers).keySet())
        .isSubsetOf("202 queued", "409 limit_reached", "409 sold_out", "503 unavailable");
    sale.awaitBooks(1001, 0, 1001, 0);
    Map<String, JsonNode> ledger = sale.ledger();
    assertThat(answers.stream().filter(Answer::ok).map(Answer::id))
        .containsExactlyInAnyOrderElementsOf(ledger.keySet());
    assertThat(
            ledger.values().stream()
                .collect(Collectors.groupingBy(each -> each.get("buyer")))
                .values())
        .hasSizeGreaterThan(500)
        .allMatch(own -> own.size() <= 2);
    sale.assertAgreement();
  }

  /** Goes through either gateway, and asks again only if stock was still on its way. */
  private static Answer buy(ShopSale sale, String buyer, String lines) {
    ShopSale through = sale.via(shop.gateways().get(buyer.hashCode() & 1));
    Answer answer = through.buy(buyer, "k", lines);
    for (int tries = 0; answer.outcome().equals("503 unavailable") && tries < 3; tries++) {
      answer = through.buy(buyer, "k", lines);
    }
    return answer;
  }
}
