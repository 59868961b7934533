package dev.sluice.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.Api;
import dev.sluice.cli.Call;
import dev.sluice.cli.Node;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.cli.Tokens;
import dev.sluice.common.model.Code;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Settings;
import dev.sluice.gateway.Gateway;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Calls every operation of both APIs, and provokes their main errors. */
class OpenApiTest extends SharedShop {
  private static final String ITEMS =
      "items: [{sku: 'shoe', stock: 9, limit_per_buyer: 2}, {sku: 'cap', stock: 1}]";

  @Test
  void theGatewayAnswersAsDescribed() {
    Described api = new Described(shop.gateway());
    ShopSale sale = shop.sale(3, "ends_at: '2099-01-01T00:00:00Z', limit_per_buyer: 2");
    String list = sale.path() + "/reservations";
    api.send(Call.get(sale.path()), "200");
    api.send(Call.get(sale.path()).as(null), "200");

    String ann = sale.path(api.send(sale.purchase("ann", "k", 2), "202 queued").id());
    api.send(Call.get(ann).waiting(30), "200 held");
    api.send(sale.purchase("ann", "other", 1), "409 limit_reached");
    api.send(sale.purchase("ann", "k", 1), "422 idempotency_key_reused");
    api.send(sale.purchase("bob", "k", 2), "409 insufficient_stock");
    Call byToken =
        Call.post(list, "{items: [{sku: 'shoe'}], reference: 'cart-9'}")
            .key("k")
            .as(Tokens.of("bob"));
    String bob = sale.path(api.send(byToken.waiting(30), "201 held").id());
    api.send(sale.purchase("cy"), "409 sold_out");
    api.send(Call.get(list + "?buyer=ann"), "200");

    api.send(Call.post(ann + "/extend", "{seconds: 86400}"), "200 held");
    api.send(Call.post(ann + "/confirm", "{payment_reference: 'pay-1'}"), "200 confirmed");
    api.send(Call.of("POST", ann + "/cancel"), "409 already_confirmed");
    api.send(Call.post(ann + "/refund", "{restock: true}"), "200 refunded");
    api.send(Call.of("POST", bob + "/cancel"), "200 cancelled");
    api.send(Call.of("POST", bob + "/confirm"), "409 cancelled");
    api.send(byToken, "409 cancelled");

    api.send(sale.purchase("cy").key(null), "400 invalid_request");
    api.send(sale.purchase("cy").as(null), "401 unauthorized");
    api.send(Call.of("POST", bob + "/confirm").as(Tokens.of("bob")), "403 forbidden");
    api.send(Call.get(ann).as(Tokens.of("bob")), "404 unknown_reservation");
    api.send(Call.get(shop.unmadeSale().path()), "404 unknown_sale");
    api.send(sale.purchase("x".repeat(20_000)), "413 too_large");
    api.send(sale.purchase("cy", "k", "{sku: 'hat'}"), "422 unknown_sku");
    api.send(shop.sale(1, "allow_list: true").purchase("cy"), "403 not_eligible");
    api.send(shop.sale(1, "starts_at: '2099-01-01T00:00:00Z'").purchase("cy"), "409 not_started");

    assertThat(api.unseen()).isEmpty();
  }

  @Test
  void aGatewayThatShedsLoadAnswersAsDescribed() {
    ShopSale sale = shop.sale(1);
    Call list = Call.get(sale.path() + "/reservations").as(Tokens.of("ann"));
    try (Node strict =
        shop.startGateway(Map.of("SLUICE_RATE_LIMIT", "1", "SLUICE_RATE_BURST", "1"))) {
      Described api = new Described(strict.api());
      Shop.eventually(() -> api.send(list, "429 rate_limited"));
    }
    Map<String, String> noRedis = new HashMap<>(shop.environment());
    noRedis.put("SLUICE_NAMESPACE", shop.namespace() + "x");
    try (Gateway lost = new Gateway(new Settings(noRedis), new Metrics())) {
      new Described(new Api(lost.port(), Shop.SERVICE_KEY))
          .send(sale.purchase("ann"), "503 unavailable");
    }
  }

  @Test
  void theAdminAnswersAsDescribed() {
    Described api = new Described(shop.admin());
    ShopSale sale = shop.unmadeSale();
    String path = sale.path();
    Call create =
        json(
            "PUT",
            path,
            ITEMS + ", starts_at: '2020-01-01T08:00:00+08:00', lanes: 1, rehearsal: true");
    api.send(Call.get("/v1/whoami"), "200");
    api.send(create, "201");
    api.send(create, "200");
    api.send(
        json("PATCH", path, "limit_per_buyer: 3, items: [{sku: 'shoe', limit_per_buyer: null}]"),
        "200");
    api.send(Call.post(path + "/stock", "{sku: 'cap', delta: 2}").key("k"), "200");
    api.send(csv("PUT", path + "/allow-list?column=buyer&dry_run=false", "buyer\nann\n"), "200");
    api.send(csv("POST", path + "/allow-list", "bob\n"), "200");
    api.send(csv("POST", "/v1/stock-sheets", "sku,stock,limit\na,1,1\nb,2,\n"), "200");

    String ann = sale.path(sale.hold("ann"));
    String bob = sale.path(sale.cancel(sale.hold("bob")).id());
    api.send(Call.get(path), "200");
    api.send(Call.get("/v1/sales?state=open&q=sale&limit=1"), "200");
    api.send(Call.post(ann + "/refund", "{restock: false}"), "200 refunded");
    String next = api.send(Call.get(path + "/reservations?limit=1"), "200").field("next");
    api.send(Call.get(path + "/reservations?status=refunded&buyer=ann&after=" + next), "200");
    api.send(Call.get(path + "/reservations").with("Accept", "text/csv"), "200");
    api.send(Call.get(path + "/journal"), "200");
    api.send(Call.get(path + "/journal?order=newest&limit=1"), "200");
    shop.redis().hincrby(sale.gateKey("meta"), "available:0", -1);
    assertThat(
            api.send(Call.post("/v1/reconciliations", "{sale: '" + sale.id() + "'}"), "200")
                .json()
                .get("findings"))
        .isNotEmpty();
    api.send(Call.get("/v1/reconciliations?limit=100"), "200");

    api.send(json("PUT", path, ITEMS), "400 invalid_request");
    api.send(csv("PUT", path + "/allow-list", "1.2E+15\n"), "400 invalid_request");
    api.send(Call.get(path).as(null), "401 unauthorized");
    api.send(create.as(Shop.VIEWER_KEY), "403 forbidden");
    api.send(Call.get(shop.unmadeSale().path()), "404 unknown_sale");
    api.send(json("PUT", path, ITEMS + ", starts_at: 'now'"), "409 already_started");
    api.send(Call.of("DELETE", path), "409 already_started");
    api.send(Call.post(bob + "/refund", "{restock: true}"), "409 cancelled");
    api.send(
        Call.post(path + "/stock", "{sku: 'cap', delta: -99}").key("cut"),
        "409 insufficient_stock");
    api.send(
        Call.post(path + "/stock", "{sku: 'cap', delta: 1}").key("k"),
        "422 idempotency_key_reused");
    api.send(Call.post(path + "/stock", "{sku: 'hat', delta: 1}").key("hat"), "422 unknown_sku");
    api.send(Call.of("POST", path + "/archive"), "409 not_archivable");

    api.send(json("PATCH", path, "ends_at: 'now'"), "200");
    api.send(Call.of("POST", path + "/archive"), "200");
    api.send(json("PATCH", path, "paused: true"), "410 archived");
    Described gateway = new Described(shop.gateway());
    Shop.eventually(() -> gateway.send(sale.purchase("ann"), "410 archived"));
    api.send(Call.of("DELETE", shop.sale(1, "starts_at: '2099-01-01T00:00:00Z'").path()), "204");

    assertThat(api.unseen()).isEmpty();
  }

  @Test
  void bothDocumentsShareTheirSchemasAndListEveryCode() {
    Described gateway = new Described(shop.gateway());
    Described admin = new Described(shop.admin());
    for (String name : List.of("Name", "Reservation", "Refund", "Problem")) {
      assertThat(admin.schema(name)).isNotEmpty().isEqualTo(gateway.schema(name));
    }
    assertThat(admin.schema("Problem/properties/code/enum").valueStream().map(JsonNode::asText))
        .containsExactlyElementsOf(Stream.of(Code.values()).map(Code::wire).toList());
  }

  private static Call json(String method, String path, String fields) {
    return Call.of(method, path).body(Call.json("{" + fields + "}"));
  }

  private static Call csv(String method, String path, String text) {
    return Call.of(method, path).body("text/csv", text.getBytes(UTF_8));
  }
}
