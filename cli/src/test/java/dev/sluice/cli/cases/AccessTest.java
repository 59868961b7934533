package dev.sluice.cli.cases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.nimbusds.jwt.PlainJWT;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Api;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.Node;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.cli.Tokens;
import dev.sluice.common.runtime.Keys;
import dev.sluice.common.runtime.SettingError;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

class AccessTest extends SharedShop {
  @ConcurrentTest
  void eachApiTakesOnlyItsOwnKeys() {
    ShopSale sale = shop.sale(1);
    String almost = Shop.SERVICE_KEY.substring(1);

    for (String key :
        Arrays.asList(null, almost, Shop.SERVICE_KEY + "0", Shop.ADMIN_KEY, Shop.VIEWER_KEY)) {
      Answer refused = sale.send(sale.purchase("ann").as(key)).expect("401 unauthorized");
      assertThat(refused.header("WWW-Authenticate")).startsWith("Bearer");
    }
    for (String key : Arrays.asList(null, almost, Shop.SERVICE_KEY, Tokens.of("ann"))) {
      shop.admin().as(key).get(sale.path()).expect("401 unauthorized");
      shop.admin().as(key).patch(sale.path(), "{paused: true}").expect("401 unauthorized");
    }

    sale.hold("ann");
  }

  @ConcurrentTest
  void aViewerReadsEverythingAndChangesNothing() {
    ShopSale sale = shop.sale(2);
    String id = sale.hold("ann");
    Api viewer = shop.admin().as(Shop.VIEWER_KEY);
    int entries = sale.journal().size();

    Stream.of(
            "/v1/sales",
            "/v1/reconciliations",
            sale.path(),
            sale.path() + "/reservations",
            sale.path() + "/journal")
        .forEach(path -> viewer.get(path).expect("200"));
    Stream.of(
            viewer.put(
                shop.unmadeSale().path(), "{items: [{sku: 'a', stock: 1}], starts_at: 'now'}"),
            viewer.patch(sale.path(), "{paused: true}"),
            viewer.delete(sale.path()),
            viewer.send(Call.post(sale.path() + "/stock", "{sku: 'shoe', delta: 1}").key("k")),
            viewer.send(
                Call.of("PUT", sale.path() + "/allow-list")
                    .body("text/csv", "a\n".getBytes(UTF_8))),
            viewer.post(sale.path(id) + "/refund", "{restock: true}"),
            viewer.post(sale.path() + "/archive", "{}"),
            viewer.post("/v1/reconciliations", "{}"))
        .forEach(answer -> answer.expect("403 forbidden"));

    assertThat(sale.journal()).hasSize(entries);
  }

  @ConcurrentTest
  void everyKeyOfAListWorksAndItsNameGoesInTheJournal() {
    String plain = Keys.generate();
    String named = Keys.generate();
    try (Node gateway = shop.startGateway(Map.of("SLUICE_SERVICE_KEY", plain + ", till:" + named));
        Node admin = shop.startAdmin(Map.of("SLUICE_ADMIN_KEY", plain + ",olga:" + named))) {
      ShopSale sale = shop.sale(2);
      String id = sale.via(gateway.api().as(plain)).hold("ann");

      sale.via(gateway.api().as(named)).confirm(id).expect("200 confirmed");
      admin.api().as(named).patch(sale.path(), "{paused: true}").expect("200");

      sale.via(gateway.api().as("till:" + named)).read(id).expect("401 unauthorized");
      List<JsonNode> journal = Lists.reverse(sale.journal());
      assertThat(journal.get(0).get("actor").asText()).isEqualTo("olga");
      assertThat(journal.get(1).at("/changes/0/actor").asText()).isEqualTo("till");
      assertThat(journal.toString()).doesNotContain(plain, named);
    }
  }

  @ConcurrentTest
  void thereIsNoDefaultKeyAndNoShortOne() {
    for (String key : List.of("", "fifteen-letters")) {
      assertThatThrownBy(() -> shop.startGateway(Map.of("SLUICE_SERVICE_KEY", key)))
          .isInstanceOf(SettingError.class)
          .hasMessageContaining("SLUICE_SERVICE_KEY");
      assertThatThrownBy(() -> shop.startAdmin(Map.of("SLUICE_ADMIN_KEY", key)))
          .isInstanceOf(SettingError.class)
          .hasMessageContaining("SLUICE_ADMIN_KEY");
    }
  }

  @ConcurrentTest
  void aBuyersTokenBuysReadsAndCancelsForThatBuyerAlone() {
    ShopSale sale = shop.sale(5);
    ShopSale ann = sale.via(shop.gateway().as(Tokens.of("ann")));
    ShopSale bob = sale.via(shop.gateway().as(Tokens.of("bob")));
    String list = sale.path() + "/reservations";

    Answer held = ann.send(Call.post(list, "{items: [{sku: 'shoe'}]}").key("k").waiting(30));

    String id = held.expect("201 held").id();
    assertThat(sale.hold("ann")).isEqualTo(id);
    assertThat(ann.send(Call.get(list)).field("reservations/0/id")).isEqualTo(id);
    bob.buy("ann").expect("403 forbidden");
    bob.read(id).expect("404 unknown_reservation");
    bob.cancel(id).expect("404 unknown_reservation");
    bob.send(Call.get(list + "?buyer=ann")).expect("403 forbidden");
    ann.confirm(id).expect("403 forbidden");
    ann.refund(id, true).expect("403 forbidden");
    ann.extend(id, 900).expect("403 forbidden");
    assertThat(ann.read(id).json()).isEqualTo(held.json());
    ann.cancel(id).expect("200 cancelled");
    sale.send(Call.post(list, "{items: [{sku: 'shoe'}]}").key("k"))
        .expect("400 invalid_request")
        .naming("buyer");
  }

  @ConcurrentTest
  void aTokenNeedsTheRightSignatureAndALiveExpiryAndALegalSubject() {
    ShopSale sale = shop.sale(5);
    Date past = Date.from(Instant.now().minusSeconds(600));
    Date future = Date.from(Instant.now().plusSeconds(600));
    String[] ann = Tokens.of("ann").split("\\.");
    String[] bob = Tokens.of("bob").split("\\.");

    for (String token :
        List.of(
            Tokens.signed(Tokens.claims("ann"), Keys.generate()),
            Tokens.signed(Tokens.claims("ann").expirationTime(past), Shop.JWT_SECRET),
            Tokens.signed(Tokens.claims("ann").expirationTime(null), Shop.JWT_SECRET),
            Tokens.signed(Tokens.claims("ann").notBeforeTime(future), Shop.JWT_SECRET),
            Tokens.of(null),
            Tokens.of("a\0b"),
            Tokens.of("x".repeat(129)),
            new PlainJWT(Tokens.claims("ann").build()).serialize(),
            ann[0] + "." + ann[1] + "." + bob[2],
            ann[0] + "." + ann[1] + ".",
            "a.b.c")) {
      sale.send(
              Call.post(sale.path() + "/reservations", "{items: [{sku: 'shoe'}]}")
                  .key("k")
                  .as(token))
          .expect("401 unauthorized");
    }

    assertThat(sale.books().available()).isEqualTo(5);
  }

  @ConcurrentTest
  void anIssuerAndAnAudienceAreCheckedWhenTheyAreSet() {
    try (Node gateway =
        shop.startGateway(Map.of("SLUICE_JWT_ISSUER", "login", "SLUICE_JWT_AUDIENCE", "drops"))) {
      ShopSale sale = shop.sale(5).via(gateway.api());
      BiFunction<String, List<String>, Answer> buy =
          (issuer, audience) ->
              sale.send(
                  sale.purchase("ann")
                      .as(
                          Tokens.signed(
                              Tokens.claims("ann").issuer(issuer).audience(audience),
                              Shop.JWT_SECRET)));

      buy.apply("other", List.of("drops")).expect("401 unauthorized");
      buy.apply(null, List.of("drops")).expect("401 unauthorized");
      buy.apply("login", List.of("mail")).expect("401 unauthorized");
      buy.apply("login", null).expect("401 unauthorized");
      buy.apply("login", List.of("mail", "drops")).expect("202 queued");
    }
  }

  @ConcurrentTest
  void ofManyBuyersAtOneAddressOnlyTheFlooderIsSlowedDown() {
    ShopSale sale = shop.sale(1000);
    Call flood = sale.purchase("flooder").as(Tokens.of("flooder"));

    List<Answer> answers =
        Crowd.send(
            List.of(shop.gateway()),
            50,
            2000,
            i -> i % 10 == 0 ? sale.purchase("b" + i).as(Tokens.of("b" + i)) : flood);

    Map<Boolean, List<Answer>> flooding =
        answers.stream().collect(Collectors.partitioningBy(answer -> answer.call() == flood));
    assertThat(Crowd.outcomes(flooding.get(false))).isEqualTo(Map.of("202 queued", 200L));
    assertThat(flooding.get(true)).filteredOn(Answer::ok).hasSizeGreaterThanOrEqualTo(50);
    assertThat(flooding.get(true))
        .filteredOn(answer -> !answer.ok())
        .isNotEmpty()
        .allSatisfy(
            answer ->
                assertThat(answer.expect("429 rate_limited").header("Retry-After")).isNotNull());
    assertThat(Crowd.send(List.of(shop.gateway()), 20, 300, i -> sale.purchase("flooder")))
        .as("the service key is not limited")
        .allMatch(Answer::ok);
    Shop.eventually(() -> sale.send(flood).expect("201 held"));
  }
}
