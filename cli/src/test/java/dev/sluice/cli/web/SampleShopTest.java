package dev.sluice.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Api;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.cli.Tokens;
import dev.sluice.cli.shop.SampleShop;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class SampleShopTest extends InBrowser {
  @Test
  void aBuyerCountsDownBuysAndPaysAndTheNextFindsItSoldOut() throws IOException {
    ShopSale sale =
        shop.sale(
            "items: [{sku: '"
                + SKU
                + "', stock: 1}], show_stock: true, starts_at: '"
                + Instant.now().plusSeconds(600)
                + "'");
    try (SampleShop site = start(sale)) {
      browser.open("http://127.0.0.1:" + site.port() + "/");
      browser.see("#countdown", "Opens in 09:");
      browser.see("#buy:disabled", "Buy now");
      shopAs(BUYER);
      browser.inspect("shop-soon");

      sale.patch("starts_at: 'now'").expect("200");
      browser.click("Buy now");
      browser.click("Give it up");
      browser.click("Buy now");
      browser.see(".order", "Reserved for you", "1 × " + SKU, "Pay within");
      browser.inspect("shop-held");
      browser.click("Pay");
      browser.see(".order", "Paid");
      assertThat(sale.ledger().values())
          .extracting(each -> each.get("buyer").asText() + " " + each.get("status").asText())
          .containsExactlyInAnyOrder(BUYER + " cancelled", BUYER + " confirmed");
      browser.inspect("shop-paid");

      shopAs("bob");
      browser.see("#buy:disabled", "Sold out");
      assertThat(browser.text("#orders")).isEmpty();
      browser.inspect("shop-sold-out");
    }
  }

  @Test
  void theBackEndConfirmsOnlyForTheReservationsOwner() {
    ShopSale sale = shop.sale(1);
    String id = sale.hold("ann");
    try (SampleShop site = start(sale)) {
      Api anyone = new Api(site.port(), null);
      anyone.post("/pay/" + id, "{}").expect("401 unauthorized");
      anyone.as(Tokens.of("bob")).post("/pay/" + id, "{}").expect("404 unknown_reservation");
      anyone.post("/sign-in", "{buyer: ''}").expect("400 invalid_request").naming("buyer");
      sale.read(id).expect("200 held");
      anyone.as(Tokens.of("ann")).post("/pay/" + id, "{}").expect("200 confirmed");
    }
  }

  @Test
  void itAnswersOnlyToLoopbackNames() throws IOException {
    try (SampleShop site = start(shop.unmadeSale());
        Socket socket = new Socket("127.0.0.1", site.port())) {
      socket
          .getOutputStream()
          .write(
              "GET / HTTP/1.1\r\nHost: shop.invalid\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 403");
    }
  }

  private static void shopAs(String buyer) {
    browser.type("#buyer", buyer);
    browser.click("Switch");
    Shop.eventually(
        () -> assertThat(browser.run("return sessionStorage.buyer").asText()).isEqualTo(buyer));
  }

  private static SampleShop start(ShopSale sale) {
    return new SampleShop(
        0, URI.create(shop.gateway().url()), sale.id(), Shop.SERVICE_KEY, Shop.JWT_SECRET);
  }
}
