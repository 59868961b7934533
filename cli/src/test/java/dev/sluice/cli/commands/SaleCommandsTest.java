package dev.sluice.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.common.runtime.Keys;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SaleCommandsTest extends SharedShop {
  @TempDir Path dir;

  private static Run sale(String line) {
    return Run.sluice(shop, "sale " + line);
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(dir.resolve(name), text);
  }

  @ConcurrentTest
  void aSaleIsRunFromOptions() {
    ShopSale sale = shop.unmadeSale();
    String id = sale.id();
    assertThat(
            sale("create "
                    + id
                    + " --starts-at now --item shoe=1200 --item a=b=3 --limit-per-buyer 2")
                .text())
        .containsPattern("State +open")
        .containsPattern("shoe .* 1,200 +1,200")
        .contains("a=b");
    sale.hold("ann");
    assertThat(sale("pause " + id + " --json").json().path("state").asText()).isEqualTo("paused");
    Shop.eventually(() -> sale.buy("bob").expect("409 paused"));
    sale("resume " + id).exits(0);
    sale("restock " + id + " shoe 10 --key once").exits(0);
    sale("restock " + id + " shoe 10 --key once").exits(0);
    sale("restock " + id + " shoe -200").exits(0);
    sale("restock " + id + " shoe -5000").fails(1, "1009");
    sale.awaitBooks(1013, 1012, 1, 0);

    JsonNode edited =
        sale("edit "
                + id
                + " --show-stock --hold-seconds 30 --item-limit shoe=1 --ends-at 2999-01-01T08:00:00+08:00 --json")
            .json();
    assertThat(edited.path("show_stock").asBoolean()).isTrue();
    assertThat(edited.path("hold_seconds").asInt()).isEqualTo(30);
    assertThat(edited.path("limit_per_buyer").asInt()).isEqualTo(2);
    assertThat(edited.at("/items/0/limit_per_buyer").asInt()).isEqualTo(1);
    assertThat(edited.path("ends_at").asText()).isEqualTo("2999-01-01T00:00:00Z");
    edited = sale("edit " + id + " --no-show-stock --ends-at never --json").json();
    assertThat(edited.path("show_stock").asBoolean()).isFalse();
    assertThat(edited.hasNonNull("ends_at")).isFalse();
    assertThat(sale("list --search " + id + " --state open").text())
        .containsPattern(id + " +open .* 1,013");
  }

  @Test
  void aJsonFileIsReadAsEditorsSaveItAndOptionsOverruleIt() throws IOException {
    String json =
        "\ufeff// Spring\r\n{\"starts_at\": \"2999-01-01T00:00:00Z\", \"lanes\": 1,\r\n \"items\": [{\"sku\": \"球鞋\", \"stock\": 7},],}";
    for (Charset charset : List.of(UTF_8, UTF_16LE)) {
      String id = shop.unmadeSale().id();
      Path file = Files.writeString(dir.resolve("sale.json"), json, charset);
      JsonNode made = sale("create " + id + " " + file + " --lanes 2 --json").json();
      assertThat(made.at("/items/0/sku").asText()).isEqualTo("球鞋");
      assertThat(made.path("lanes").asInt()).isEqualTo(2);
      sale("delete " + id).exits(0);
      sale("show " + id).fails(1, "no sale", "sluice sale list");
    }
    sale("create x " + file("bad.json", "{\n\"items\" [")).fails(2, "bad.json", "line 2");
    sale("create x " + file("odd.json", "{\"itmes\": []}")).fails(1, "'itmes'");
    sale("create x " + file("stock.csv", "sku,stock\na,1\n")).fails(2, "--items");
  }

  @Test
  void itemsComeFromASheet() throws IOException {
    Path sheet = file("stock.csv", "\ufeffSKU;Stock;Limit\r\nshoe;5;1\r\nhat;9;\r\n");
    JsonNode made =
        sale("create "
                + shop.unmadeSale().id()
                + " --starts-at now --limit-per-buyer 3 --json --items "
                + sheet)
            .json();
    assertThat(made.at("/totals/stock").asInt()).isEqualTo(14);
    assertThat(made.at("/items/0/limit_per_buyer").asInt()).isEqualTo(1);
    sale("create x --starts-at now --items " + file("bad.csv", "sku,stock\nshoe,lots\n"))
        .fails(2, "bad.csv", "'lots'");
  }

  @Test
  void anAllowListIsTriedReplacedAndAddedTo() throws IOException {
    ShopSale sale = shop.sale(10);
    String allow = "allow " + sale.id() + " ";
    Path list = file("vips.csv", "name,member\nAnn,u-1\nBob,u-2\nBob,u-2\n");
    assertThat(sale(allow + list + " --column member --dry-run").text())
        .contains("u-1, u-2", "2 buyers, 1 duplicate", "Nothing was changed");
    assertThat(sale.show().field("allow_list")).isEqualTo("false");
    sale(allow + list + " --column member").exits(0);
    assertThat(sale(allow + file("more.txt", "u-3\n") + " --add").text()).contains("with 3 buyers");
    Shop.eventually(() -> sale.buy("u-3").expect("201 held"));
    sale.buy("Ann").expect("403 not_eligible");
  }

  @Test
  void anExportIsWholeOrAbsent() throws IOException {
    ShopSale sale = shop.sale(10);
    String paid = sale.hold("=cmd()");
    sale.confirm(paid).expect("200 confirmed");
    sale.hold("a&b+c");
    String export = "export " + sale.id();
    Path file = dir.resolve("out.csv");
    sale(export + " -o " + file).exits(0);
    assertThat(Files.readString(file))
        .hasLineCount(3)
        .isEqualTo(sale(export).text())
        .doesNotContain(",=cmd", ",\"=cmd");
    assertThat(sale(export + " --json --status confirmed").json().path("buyer").asText())
        .isEqualTo("=cmd()");
    assertThat(sale(export + " --json --buyer a&b+c").json().path("status").asText())
        .isEqualTo("held");
    sale("export missing -o " + file).fails(1, "no sale");
    assertThat(Files.readString(file)).hasLineCount(3);
    assertThat(dir.toFile().list()).containsExactly("out.csv");
  }

  @ConcurrentTest
  void aSaleIsRefundedEndedAndArchived() {
    ShopSale sale = shop.sale(5, "hold_seconds: 0");
    String id = sale.buy("ann").expect("201 confirmed").id();
    sale("refund " + sale.id() + " " + id + " --restock false").exits(0);
    sale.awaitBooks(4, 4, 0, 0);
    sale("archive " + sale.id()).exits(1);
    sale("delete " + sale.id()).exits(1);
    sale("edit " + sale.id() + " --ends-at now").exits(0);
    Shop.eventually(
        () -> assertThat(sale("archive " + sale.id()).text()).containsPattern("State +archived"));
  }

  @ConcurrentTest
  void aSkuCannotDisguiseItselfOnTheScreen() {
    ShopSale sale = shop.sale("items: [{sku: 'a\u202eb', stock: 1}]");
    assertThat(sale("show " + sale.id()).text()).contains("a\\u202eb").doesNotContain("\u202e");
  }

  @ConcurrentTest
  void aViewerReadsAndAWrongKeyIsNamed() {
    String id = shop.sale(1).id();
    Map<String, String> settings = Run.environment(shop);
    settings.remove("SLUICE_ADMIN_KEY");
    Run.sluice(settings, "sale", "show", id).exits(0);
    Run.sluice(settings, "sale", "pause", id).exits(1);
    String wrong = Keys.generate();
    settings.put("SLUICE_ADMIN_KEY", wrong);
    Run refused = Run.sluice(settings, "sale", "list");
    refused.fails(2, "SLUICE_ADMIN_KEY");
    assertThat(refused.err()).doesNotContain(wrong);
  }
}
