package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.sluice.common.model.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** One sale of a {@link Shop}, as its buyers, its shop's backend and its operators see it. */
public final class ShopSale {
  /** The item of a sale that has only one. */
  public static final String SKU = "shoe";

  private static final Pattern LEGAL_STEP =
      Pattern.compile(
          "queued>(held|confirmed|rejected)|held>(confirmed|cancelled|expired|refunded)|confirmed>refunded");

  private final Shop shop;
  private final String id;
  private final Supplier<Api> gateway;

  /** The ledger's units, over all items. */
  public record Books(long stock, long available, long held, long confirmed) {}

  ShopSale(Shop shop, String id, Supplier<Api> gateway) {
    this.shop = shop;
    this.id = id;
    this.gateway = gateway;
  }

  /** The same sale through another gateway, or with another key. */
  public ShopSale via(Api other) {
    return new ShopSale(shop, id, () -> other);
  }

  public String id() {
    return id;
  }

  public String path() {
    return "/v1/sales/" + id;
  }

  public String path(String reservation) {
    return path() + "/reservations/" + reservation;
  }

  /** A request for one unit of {@link #SKU}, with the key "k". */
  public Call purchase(String buyer) {
    return purchase(buyer, "k", 1);
  }

  public Call purchase(String buyer, String key, int quantity) {
    return purchase(buyer, key, "{sku: '" + SKU + "', quantity: " + quantity + "}");
  }

  /** A request for lines in loose JSON: "{sku: 'a'}, {sku: 'b', quantity: 2}". */
  public Call purchase(String buyer, String key, String lines) {
    ObjectNode body = Json.object().put("buyer", buyer).set("items", Call.json("[" + lines + "]"));
    return Call.of("POST", path() + "/reservations").body(body).key(key);
  }

  /** Sends a call to the gateway. */
  public Answer send(Call call) {
    return gateway.get().send(call);
  }

  /** Asks for one unit and waits for the verdict. */
  public Answer buy(String buyer) {
    return buy(buyer, "k", 1);
  }

  public Answer buy(String buyer, String key, int quantity) {
    return send(purchase(buyer, key, quantity).waiting(30));
  }

  public Answer buy(String buyer, String key, String lines) {
    return send(purchase(buyer, key, lines).waiting(30));
  }

  /** Gets one unit held, and returns the reservation's id. */
  public String hold(String buyer) {
    return buy(buyer).expect("201 held").id();
  }

  /** Gets one unit queued, and returns the reservation's id. */
  public String queue(String buyer) {
    return send(purchase(buyer)).expect("202 queued").id();
  }

  public Answer read(String reservation) {
    return send(Call.get(path(reservation)));
  }

  /** Waits until the gateway shows the reservation with this status. */
  public Answer awaitStatus(String reservation, String status) {
    Shop.eventually(() -> read(reservation).expect("200 " + status));
    return read(reservation);
  }

  public Answer confirm(String reservation) {
    return send(Call.of("POST", path(reservation) + "/confirm"));
  }

  public Answer cancel(String reservation) {
    return send(Call.of("POST", path(reservation) + "/cancel"));
  }

  public Answer refund(String reservation, boolean restock) {
    return send(Call.post(path(reservation) + "/refund", "{restock: " + restock + "}"));
  }

  public Answer extend(String reservation, int seconds) {
    return send(Call.post(path(reservation) + "/extend", "{seconds: " + seconds + "}"));
  }

  /** The sale's page, as anyone gets it from the gateway. */
  public Answer page() {
    return send(Call.get(path()).as(null));
  }

  /** Creates or replaces the sale from fields in loose JSON. By default it starts now. */
  public Answer put(String fields) {
    ObjectNode body = Json.object().put("starts_at", "now");
    body.setAll((ObjectNode) Call.json("{" + fields + "}"));
    return shop.admin().send(Call.of("PUT", path()).body(body));
  }

  public Answer patch(String fields) {
    return shop.admin().patch(path(), "{" + fields + "}");
  }

  /** Adds to or cuts the stock of {@link #SKU}, with a fresh idempotency key. */
  public Answer restock(int delta) {
    return restock(SKU, delta, UUID.randomUUID().toString());
  }

  public Answer restock(String sku, int delta, String key) {
    return shop.admin()
        .send(Call.post(path() + "/stock", "{sku: '" + sku + "', delta: " + delta + "}").key(key));
  }

  /** Replaces (PUT) or adds to (POST) the allow list. The query is empty or starts with "?". */
  public Answer allow(String method, String query, String file) {
    return shop.admin()
        .send(
            Call.of(method, path() + "/allow-list" + query).body("text/csv", file.getBytes(UTF_8)));
  }

  /** The sale as the admin API shows it. */
  public Answer show() {
    return shop.admin().get(path()).expect("200");
  }

  public Books books() {
    JsonNode totals = show().json().get("totals");
    return new Books(
        totals.get("stock").asLong(),
        totals.get("available").asLong(),
        totals.get("held").asLong(),
        totals.get("confirmed").asLong());
  }

  public void awaitBooks(long stock, long available, long held, long confirmed) {
    Books expected = new Books(stock, available, held, confirmed);
    Shop.eventually(() -> assertThat(books()).isEqualTo(expected));
  }

  /** Waits until no claim is queued. */
  public void awaitVerdicts() {
    Shop.eventually(() -> assertThat(show().field("queued")).isEqualTo("0"));
  }

  /** The ledger's reservations by their ids. */
  public Map<String, JsonNode> ledger() {
    Map<String, JsonNode> all = new LinkedHashMap<>();
    String after = "";
    do {
      JsonNode page =
          shop.admin().get(path() + "/reservations?limit=1000" + after).expect("200").json();
      page.get("reservations").forEach(each -> all.put(each.get("id").asText(), each));
      after = page.get("next").isNull() ? null : "&after=" + page.get("next").asText();
    } while (after != null);
    return all;
  }

  /** The whole journal, oldest first within each lane. */
  public List<JsonNode> journal() {
    List<JsonNode> all = new ArrayList<>();
    for (String after = ""; after != null; ) {
      JsonNode page = shop.admin().get(path() + "/journal" + after).expect("200").json();
      page.get("entries").forEach(all::add);
      after = page.get("more").asBoolean() ? "?after=" + page.get("next").asText() : null;
    }
    return all;
  }

  /** This sale's events so far, in order for each key, without the repeats that delivery allows. */
  public List<Event> events() {
    Set<String> seen = new HashSet<>();
    return shop.events().stream()
        .filter(event -> event.body().path("sale").asText().equals(id))
        .filter(event -> seen.add(event.headers().get("ce_id")))
        .toList();
  }

  /** The ids of the sale's lanes, in order. */
  public List<Long> lanes() {
    return shop.jdbi()
        .withHandle(
            db ->
                db.select(
                        "select l.id from lanes l join sales s on s.key = l.sale_key where s.id = ? order by 1",
                        id)
                    .mapTo(Long.class)
                    .list());
  }

  /** A Redis key of the first lane's gate, such as "meta". */
  public String gateKey(String part) {
    return shop.namespace() + ":{" + lanes().get(0) + "}:" + part;
  }

  /**
   * Waits until all is decided, then checks that the audit finds nothing and that the events tell
   * the ledger's story: each reservation from its verdict, in order, up to its present status.
   */
  public void assertAgreement() {
    awaitVerdicts();
    assertThat(shop.audit(id, true).findings()).isEmpty();
    Shop.eventually(
        () -> {
          Map<String, JsonNode> told = new HashMap<>();
          for (Event event : events()) {
            if (event.aboutReservation()) {
              JsonNode before = told.put(event.key(), event.body());
              String step =
                  (before == null ? "queued" : status(before)) + ">" + status(event.body());
              assertThat(step).as("%s", event).matches(LEGAL_STEP);
              assertThat(event.body().get("version").asInt())
                  .as("the version of %s", event)
                  .isGreaterThan(before == null ? 0 : before.get("version").asInt());
            }
          }
          assertThat(Maps.difference(comparable(ledger()), comparable(told))).hasToString("equal");
        });
  }

  /** An extension changes no status, so no event tells of it. */
  private static Map<String, JsonNode> comparable(Map<String, JsonNode> reservations) {
    return Maps.transformValues(
        reservations,
        each ->
            status(each).equals("held")
                ? each.<ObjectNode>deepCopy().without(List.of("version", "expires_at"))
                : each);
  }

  private static String status(JsonNode reservation) {
    return reservation.get("status").asText();
  }
}
