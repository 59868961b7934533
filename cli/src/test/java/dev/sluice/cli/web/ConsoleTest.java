package dev.sluice.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.admin.sheet.Cells;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Node;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleTest extends InBrowser {
  @TempDir Path folder;

  @Test
  void anOperatorRunsASaleFromItsCreationToItsArchive() throws IOException {
    ShopSale sale = shop.unmadeSale();
    signIn(Shop.ADMIN_KEY, "");
    create(sale);

    browser.click("Pause");
    browser.see("h1", "Paused");
    Shop.eventually(() -> assertThat(sale.page().field("state")).isEqualTo("paused"));
    browser.click("Resume");
    browser.see("h1", "Open");
    changeStock(sale);
    uploadList(sale);

    sale.confirm(sale.buy(BUYER, "k", "{sku: '" + SKU + "'}").expect("201 held").id())
        .expect("200 confirmed");
    sale.confirm(sale.buy("bob", "k", "{sku: 'cap'}").expect("201 held").id())
        .expect("200 confirmed");
    browser.see(".tiles", "Available 1,206", "Confirmed 2");
    String chart = "return document.querySelector('.chart svg').ariaLabel";
    Shop.eventually(
        () ->
            assertThat(browser.run(chart).asText())
                .isEqualTo("available 1,206, held 0, confirmed 2"));
    browser.inspect("sale");
    findExportAndRefund(sale);

    browser.click("Journal");
    browser.see("tbody", "Create", "Restock", "stock 3 → 8", "Refunded " + BUYER, "1 × " + SKU);
    browser.inspect("journal");

    browser.click("Edit");
    browser.type("[name=hold_seconds]", "90");
    browser.inspect("edit");
    browser.click("Save");
    browser.click("Overview");
    browser.see("dl", "1 min 30 s");
    browser.click("End");
    browser.click("End sale");
    browser.click("Archive");
    browser.click("Archive sale");
    browser.see("h1", "Archived");

    browser.click("Sales");
    browser.type("[name=q]", sale.id());
    browser.see("tbody", sale.id() + " Archived");
    browser.inspect("sales");
  }

  private void create(ShopSale sale) throws IOException {
    browser.click("New sale");
    browser.type("[name=sale]", sale.id());
    browser.upload("[name=sheet]", file("bad.csv", "sku;stock\ncap;1.200\n"));
    browser.see(".alert", "Row 2: the stock '1.200'");
    browser.upload(
        "[name=sheet]",
        file("stock.csv", "\ufeffSKU;Stock;Limit\r\n" + SKU + ";3;1\r\ncap;1200;\r\n"));
    browser.see(".item + .item button", "×");
    browser.type("[name=limit_per_buyer]", "2");
    browser.inspect("create");
    browser.click("Create sale");
    browser.see("h1", sale.id(), "Open");
    browser.see("tbody", SKU + " 1 3 3 0 0", "cap – 1,200");
    assertThat(sale.show().field("limit_per_buyer")).isEqualTo("2");
  }

  private void changeStock(ShopSale sale) throws IOException {
    browser.click("Change stock");
    browser.click("Remove");
    browser.type("[name=units]", "5");
    browser.click("Apply");
    browser.see("dialog .alert", "At most 3");
    browser.inspect("stock");
    browser.click("Add");
    browser.click("Apply");
    browser.see("tbody", SKU + " 1 8 8 0 0");
    sale.awaitBooks(1208, 1208, 0, 0);
  }

  private void uploadList(ShopSale sale) throws IOException {
    StringBuilder list = new StringBuilder("id,email\n");
    List.of(BUYER, "bob", "bob").forEach(buyer -> Cells.row(list, List.of(buyer, "a@example.com")));
    browser.click("Allow list");
    browser.upload("[name=list]", file("list.csv", list.toString()));
    browser.see("dialog .alert", "which column");
    browser.type("[name=column]", "id\t");
    browser.see(".preview", "1 duplicate", "will have 2 buyers", BUYER);
    assertThat(sale.show().field("allow_list")).isEqualTo("false");
    browser.inspect("allow-list");
    browser.click("Upload");
    browser.see("dl", "2 listed buyers");
    sale.buy("eve", "k", "{sku: 'cap'}").expect("403 not_eligible");
  }

  private void findExportAndRefund(ShopSale sale) throws IOException {
    browser.click("Reservations");
    browser.see("tbody", "bob", BUYER);
    browser.inspect("reservations");
    browser.type("[name=buyer]", BUYER);
    browser.click("Find");
    Shop.eventually(
        () ->
            assertThat(browser.text("tbody")).contains(BUYER, "1 × " + SKU).doesNotContain("bob"));

    browser.devTools(
        "Browser.setDownloadBehavior",
        Map.of("behavior", "allow", "downloadPath", folder.toString()));
    browser.click("Export CSV");
    Path export = folder.resolve(sale.id() + "-reservations.csv");
    Shop.eventually(() -> assertThat(export).content(UTF_8).contains(SKU).doesNotContain("bob"));

    browser.click("Refund");
    browser.see("dialog", BUYER);
    browser.click("Refund");
    browser.see("tbody", "Refunded");
    sale.awaitBooks(1208, 1207, 0, 1);
  }

  @Test
  void aSaleIsScheduledInTheBrowsersZoneAndNeverReplacedByMistake() {
    ShopSale sale = shop.unmadeSale();
    browser.devTools("Emulation.setTimezoneOverride", Map.of("timezoneId", "Asia/Singapore"));
    signIn(Shop.ADMIN_KEY, "");
    for (String stock : List.of("7", "9")) {
      browser.click("Sales");
      browser.click("New sale");
      browser.type("[name=sale]", sale.id());
      browser.type("[name=sku]", "cap");
      browser.type("[name=stock]", stock);
      browser.run("document.querySelector('[name=starts_at]').value = '2099-03-01T20:00'");
      browser.click("Create sale");
      browser.see("main", stock.equals("7") ? "Scheduled" : "already a sale with this id");
    }
    assertThat(sale.show().field("starts_at")).isEqualTo("2099-03-01T12:00:00Z");
    assertThat(sale.books().stock()).isEqualTo(7);

    browser.click("Cancel");
    browser.type("[name=q]", sale.id());
    browser.click(sale.id());
    browser.click("Delete");
    browser.click("Delete sale");
    browser.see("h1", "Sales");
    shop.admin().get(sale.path()).expect("404 unknown_sale");
  }

  @Test
  void anAuditShowsTheDriftThatItFinds() throws IOException {
    ShopSale sale = shop.sale("items: [{sku: '" + SKU + "', stock: 10}]");
    shop.redis().hincrby(sale.gateKey("meta"), "available:0", -2);
    signIn(Shop.ADMIN_KEY, "audits");
    browser.click("Run an audit");
    browser.type("[name=sale]", sale.id());
    browser.click("Run");
    browser.see("tbody", "Repaired", SKU, "expected 10, found 8");
    browser.inspect("audits");
  }

  @Test
  void aViewerPagesThroughReservationsAndIsOfferedNoChange() throws IOException {
    ShopSale sale = shop.sale(60);
    IntStream.range(0, 51).forEach(i -> sale.queue("buyer-" + i));
    sale.awaitBooks(60, 9, 51, 0);
    browser.open(shop.admin().url() + "/#/sales/" + sale.id() + "/reservations");
    browser.type("[name=key]", "not-the-right-key-at-all");
    browser.click("Sign in");
    browser.see(".alert", "not an admin key");
    browser.inspect("sign-in");
    browser.type("[name=key]", Shop.VIEWER_KEY);
    browser.click("Sign in");

    browser.click("Next");
    browser.see(".pager", "Previous");
    assertThat(browser.text("tbody")).containsOnlyOnce("buyer-");
    assertThat(browser.text("main button")).isEqualTo("Find Export CSV Previous");
    browser.click("Sign out");
    browser.see("h1", "Sign in");
    assertThat(browser.run("return sessionStorage.length").asInt()).isZero();
  }

  @Test
  void aSaleSaysSoWhenItsFiguresAreStale() {
    ShopSale sale = shop.sale(7);
    try (Node admin = shop.startAdmin()) {
      browser.open(admin.api().url() + "/#/sales/" + sale.id());
      browser.type("[name=key]", Shop.VIEWER_KEY);
      browser.click("Sign in");
      browser.see(".tiles", "Available 7");
    }
    browser.see("main", "These figures are stale", "Available 7");
  }

  @Test
  void thePageTakesNoKeyAndMayLoadNothingFromElsewhere() {
    Answer page = shop.admin().as(null).get("/").expect("200");
    assertThat(page.header("Content-Security-Policy"))
        .contains("default-src 'none'", "frame-ancestors 'none'")
        .doesNotContain("unsafe", "http");
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
