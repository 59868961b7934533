package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import java.time.Instant;
import java.util.Map;

class ArchiveTest extends SharedShop {
  private static final String LONG_AGO = "starts_at: '2020-01-01T00:00:00Z'";

  @ConcurrentTest
  void anEndedSaleWithNothingHeldLeavesRedisAndStaysInTheLedger() {
    ShopSale sale = shop.sale(3, LONG_AGO);
    String paid = sale.confirm(sale.hold("ann")).id();
    String keys = sale.gateKey("*");
    Call archive = Call.of("POST", sale.path() + "/archive");
    shop.admin().send(archive).expect("409 not_archivable");
    String held = sale.hold("bob");
    sale.patch("ends_at: '" + Instant.now() + "'").expect("200");
    shop.admin().send(archive).expect("409 not_archivable");
    sale.cancel(held).expect("200 cancelled");

    assertThat(shop.admin().send(archive).expect("200").field("state")).isEqualTo("archived");

    shop.admin().send(archive).expect("200");
    assertThat(shop.redis().keys(keys)).isEmpty();
    sale.buy("cy").expect("410 archived");
    sale.read(paid).expect("410 archived");
    sale.refund(paid, true).expect("410 archived");
    sale.restock(1).expect("410 archived");
    sale.patch("ends_at: null").expect("410 archived");
    assertThat(sale.ledger()).containsOnlyKeys(paid, held);

    for (int repeat = 0; repeat < 2; repeat++) {
      shop.admin().post(sale.path(paid) + "/refund", "{restock: false}").expect("200 refunded");
    }
    shop.admin().post(sale.path(held) + "/refund", "{restock: true}").expect("409 cancelled");
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(2, 2, 0, 0));
    sale.assertAgreement();
    assertThat(shop.redis().keys(keys)).isEmpty();
  }

  @ConcurrentTest
  void aSaleIsArchivedByItselfSomeTimeAfterItsEndButNotWhileUnitsAreHeld() {
    try (Shop own = Shop.start(Map.of("SLUICE_ARCHIVE_AFTER_SECONDS", "3600"))) {
      ShopSale holding = own.sale(3, LONG_AGO);
      ShopSale recent = own.sale(3, LONG_AGO);
      ShopSale old = own.sale(3, LONG_AGO);
      holding.hold("ann");
      String keys = old.gateKey("*");
      String hoursAgo = "ends_at: '" + Instant.now().minusSeconds(7200) + "'";

      holding.patch(hoursAgo).expect("200");
      recent.patch("ends_at: '" + Instant.now() + "'").expect("200");
      old.patch(hoursAgo).expect("200");

      Shop.eventually(() -> assertThat(old.show().field("state")).isEqualTo("archived"));
      Shop.eventually(() -> assertThat(own.redis().keys(keys)).isEmpty());
      assertThat(holding.show().field("state")).isEqualTo("ended");
      assertThat(recent.show().field("state")).isEqualTo("ended");

      own.emptyRedis();
      Shop.eventually(() -> old.buy("bob").expect("410 archived"));
      assertThat(own.redis().keys(keys)).isEmpty();
    }
  }
}
