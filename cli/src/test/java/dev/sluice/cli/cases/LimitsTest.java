package dev.sluice.cli.cases;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.cli.Wire;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each stated limit: the last value inside it works, and the first outside it changes nothing. */
class LimitsTest extends SharedShop {
  private static final String LONGEST = "\ud83d\udc5f".repeat(128);
  private static final List<String> BAD_NAMES =
      List.of(
          "",
          "x".repeat(129),
          "a\\u0000b",
          "a\\nb",
          "a\\u007fb",
          "a\\ud800",
          "\\udc00a",
          " a",
          "a ");

  @ConcurrentTest
  void aBadQuantityOrARepeatedSkuChangesNothing() {
    ShopSale sale = shop.sale(10, "limit_per_buyer: 10");

    for (String quantity : List.of("-5", "0", "1.5", "null", "4294967297", "'1'", "true", "1001")) {
      sale.buy("ann", "k", "{sku: 'shoe', quantity: " + quantity + "}")
          .expect("400 invalid_request")
          .naming("quantity");
    }
    sale.buy("ann", "k", "{sku: 'shoe'}, {sku: 'shoe'}")
        .expect("400 invalid_request")
        .naming("shoe");
    sale.buy("ann", "k", "").expect("400 invalid_request").naming("items");

    assertThat(sale.ledger()).isEmpty();
    sale.buy("ann", "k", 10).expect("201 held");
  }

  @ConcurrentTest
  void aBadNameIsRefusedWhereverItIsGiven() {
    ShopSale sale = shop.sale(10);
    String held = sale.hold("ann");
    String buy = sale.path() + "/reservations";

    for (String bad : BAD_NAMES) {
      Map.of(
              "buyer", Call.post(buy, "{buyer: '" + bad + "', items: [{sku: 'shoe'}]}"),
              "sku", Call.post(buy, "{buyer: 'bob', items: [{sku: '" + bad + "'}]}"),
              "reference",
                  Call.post(
                      buy, "{buyer: 'bob', items: [{sku: 'shoe'}], reference: '" + bad + "'}"),
              "payment_reference",
                  Call.post(sale.path(held) + "/confirm", "{payment_reference: '" + bad + "'}"))
          .forEach(
              (field, call) ->
                  sale.send(call.key("k")).expect("400 invalid_request").naming(field));
      shop.unmadeSale()
          .put("items: [{sku: '" + bad + "', stock: 1}]")
          .expect("400 invalid_request")
          .naming("sku");
    }
    for (String key : List.of("\"\"", "k".repeat(129), "\" k\"", "a\tb")) {
      sale.buy("bob", key, 1).expect("400 invalid_request").naming("Idempotency-Key");
    }
    sale.send(Call.get(buy + "?buyer=a%00b")).expect("400 invalid_request");
    shop.admin().get(buy + "?buyer=a%00b").expect("400 invalid_request");

    assertThat(sale.books()).isEqualTo(new ShopSale.Books(10, 9, 1, 0));
  }

  @ConcurrentTest
  void theLongestNamesComeThroughEveryStoreUnchanged() {
    ShopSale sale = shop.saleNamed("a0._-" + "z".repeat(59));
    sale.put("items: [{sku: '" + LONGEST + "', stock: 1}]").expect("201");
    String body = "{buyer: '%s', items: [{sku: '%<s'}], reference: '%<s'}".formatted(LONGEST);

    Answer held =
        sale.send(Call.post(sale.path() + "/reservations", body).key("k".repeat(128)).waiting(30));
    sale.send(
            Call.post(
                sale.path(held.expect("201 held").id()) + "/confirm",
                "{payment_reference: '" + LONGEST + "'}"))
        .expect("200 confirmed");

    JsonNode stored = sale.ledger().get(held.id());
    for (String field : List.of("/buyer", "/items/0/sku", "/reference", "/payment_reference")) {
      assertThat(stored.at(field).asText()).isEqualTo(LONGEST);
    }
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aSaleIdHasOnlyTheStatedCharacters() {
    for (String id : List.of("Upper", "a%20b", "a".repeat(65), "%7Bx%7D", "a:b", "a%00", "a%2Fb")) {
      shop.saleNamed(id).put("items: [{sku: 'shoe', stock: 1}]").expect("400 invalid_request");
      shop.saleNamed(id).buy("ann").expect("400 invalid_request", "404 unknown_sale");
    }
  }

  @ConcurrentTest
  void unknownFieldsAreNamed() {
    ShopSale sale = shop.sale(2);
    String id = sale.hold("ann");

    List<Answer> answers =
        List.of(
            sale.buy("bob", "k", "{sku: 'shoe', colour: 1}"),
            sale.send(
                Call.post(
                        sale.path() + "/reservations",
                        "{buyer: 'bob', items: [{sku: 'shoe'}], colour: 1}")
                    .key("k")),
            sale.send(Call.post(sale.path(id) + "/confirm", "{colour: 1}")),
            sale.send(Call.post(sale.path(id) + "/cancel", "{colour: 1}")),
            sale.send(Call.post(sale.path(id) + "/refund", "{restock: true, colour: 1}")),
            sale.send(Call.post(sale.path(id) + "/extend", "{seconds: 1, colour: 1}")),
            sale.patch("colour: 1"),
            shop.unmadeSale().put("items: [{sku: 'a', stock: 1}], colour: 1"),
            shop.unmadeSale().put("items: [{sku: 'a', stock: 1, colour: 1}]"),
            shop.admin()
                .send(
                    Call.post(sale.path() + "/stock", "{sku: 'shoe', delta: 1, colour: 1}")
                        .key("k")));

    answers.forEach(answer -> answer.expect("400 invalid_request").naming("colour"));
    assertThat(sale.books()).isEqualTo(new ShopSale.Books(2, 1, 1, 0));
  }

  @ConcurrentTest
  void aSaleHasAThousandItemsAndAPurchaseTwentyLines() {
    String item = "{sku: 's%d', stock: 1000000000}";
    shop.unmadeSale()
        .put("items: [" + repeated(item, 1001) + "]")
        .expect("400 invalid_request")
        .naming("items");
    ShopSale sale = shop.sale("items: [" + repeated(item, 1000) + "], limit_per_buyer: 1000");

    sale.buy("ann", "k", repeated("{sku: 's%d'}", 21)).expect("400 invalid_request").naming("20");
    sale.buy("ann", "k", repeated("{sku: 's%d', quantity: 50}", 20)).expect("201 held");
    sale.buy("bob", "k", "{sku: 's999', quantity: 1000}").expect("201 held");

    assertThat(sale.books())
        .isEqualTo(new ShopSale.Books(1_000_000_000_000L, 999_999_998_000L, 2000, 0));
    sale.restock("s1", 1, "k").expect("400 invalid_request");
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aSalesNumbersStayInTheirRanges() {
    String items = "items: [{sku: 'shoe', stock: 64}], ";
    Map.of(
            "items: [{sku: 'a', stock: 1000000001}]",
            "stock",
            "items: [{sku: 'a', stock: -1}]",
            "stock",
            "items: [{sku: 'a'}]",
            "stock",
            "items: [{sku: 'twice', stock: 1}, {sku: 'twice', stock: 1}]",
            "twice",
            items + "limit_per_buyer: 1001",
            "limit_per_buyer",
            items + "limit_per_buyer: 0",
            "limit_per_buyer",
            items + "lanes: 65",
            "lanes",
            items + "hold_seconds: -1",
            "hold_seconds",
            items + "hold_seconds: 60, max_hold_seconds: 59",
            "max_hold_seconds",
            items + "ends_at: '2020-01-01T00:00:00Z'",
            "ends_at")
        .forEach(
            (fields, cause) -> {
              ShopSale sale = shop.unmadeSale();
              sale.put(fields).expect("400 invalid_request").naming(cause);
              shop.admin().get(sale.path()).expect("404 unknown_sale");
            });
    shop.admin()
        .put(shop.unmadeSale().path(), "{" + items + "}")
        .expect("400 invalid_request")
        .naming("starts_at");

    shop.sale(items + "lanes: 64").hold("ann");
  }

  @ConcurrentTest
  void aPurchaseBodyHasAtMostSixteenKibibytes() throws IOException {
    ShopSale sale = shop.sale(1);
    Call call = sale.purchase("ann").waiting(30);
    IntFunction<byte[]> padded =
        size -> Strings.padEnd(new String(call.body(), UTF_8), size, ' ').getBytes(UTF_8);

    sale.send(call.body("application/json", padded.apply(16 * 1024 + 1))).expect("413 too_large");
    try (Wire wire = new Wire(shop.gateway())) {
      String head = new String(call.as(Shop.SERVICE_KEY).bytes(), ISO_8859_1);
      String endless =
          head.substring(0, head.indexOf("Content-Length"))
              + "Transfer-Encoding: chunked\r\n\r\n"
              + ("2000\r\n" + " ".repeat(0x2000) + "\r\n").repeat(3);
      wire.write(endless.getBytes(ISO_8859_1));
      wire.read(call).expect("413 too_large");
    }
    sale.send(call.body("application/json", padded.apply(16 * 1024))).expect("201 held");
  }

  private static String repeated(String format, int count) {
    return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining(","));
  }
}
