package dev.sluice.cli.cases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.Node;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.cli.Tokens;
import dev.sluice.common.runtime.SettingError;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

class JwksTest extends SharedShop {
  private final AtomicInteger fetches = new AtomicInteger();
  private volatile List<JWK> published = List.of();
  private volatile CompletableFuture<Void> mayAnswer = completedFuture(null);
  private HttpServer keyServer;

  @BeforeEach
  void serveKeys() throws IOException {
    keyServer = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    keyServer.createContext(
        "/",
        exchange -> {
          fetches.incrementAndGet();
          mayAnswer.join();
          byte[] body = new JWKSet(published).toString().getBytes(UTF_8);
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    keyServer.start();
  }

  @AfterEach
  void stopServing() {
    mayAnswer.complete(null);
    keyServer.stop(0);
  }

  @ConcurrentTest
  void aNewKeyIsFetchedAndARetiredOneStopsWorking() throws JOSEException {
    JWK old = new RSAKeyGenerator(2048).keyID("old").generate();
    JWK fresh = ecKey("new");
    published = List.of(old);
    try (Node gateway = shop.startGateway(settings("drops"))) {
      ShopSale sale = shop.sale(5).via(gateway.api());
      Call withOld = sale.purchase("ann").as(token(old, "ann", "drops")).waiting(30);
      Call withNew = sale.purchase("bob").as(token(fresh, "bob", "drops")).waiting(30);
      sale.send(withOld).expect("201 held");

      published = List.of(fresh);

      Shop.eventually(() -> sale.send(withNew).expect("201 held"));
      sale.send(withOld).expect("401 unauthorized");
    }
  }

  @ConcurrentTest
  void strangeTokensAreRefusedAndDoNotFloodTheKeyServer() throws JOSEException {
    JWK key = ecKey("one");
    published = List.of(key);
    try (Node gateway = shop.startGateway(settings("drops"))) {
      ShopSale sale = shop.sale(5).via(gateway.api());
      sale.send(sale.purchase("ann").as(token(key, "ann", "drops"))).expect("202 queued");

      for (String token :
          List.of(
              token(key, "bob", "mail"),
              token(ecKey("one"), "bob", "drops"),
              Tokens.signed(
                  Tokens.claims("bob").audience("drops"), key.toPublicJWK().toJSONString()))) {
        sale.send(sale.purchase("bob").as(token)).expect("401 unauthorized");
      }
      List<String> strange = new ArrayList<>();
      for (int i = 0; i < 50; i++) {
        strange.add(token(ecKey("unknown-" + i), "bob", "drops"));
      }
      Crowd.send(List.of(gateway.api()), 50, 50, i -> sale.purchase("bob").as(strange.get(i)))
          .forEach(answer -> answer.expect("401 unauthorized"));

      assertThat(fetches).hasValueLessThan(10);
    }
  }

  @ConcurrentTest
  void aKeyServerThatHangsHoldsUpOnlyTheTokensThatNeedIt() throws JOSEException {
    JWK known = ecKey("known");
    JWK next = ecKey("next");
    published = List.of(known);
    try (Node gateway = shop.startGateway(settings("drops"))) {
      ShopSale sale = shop.sale(50).via(gateway.api());
      sale.send(sale.purchase("ann").as(token(known, "ann", "drops"))).expect("202 queued");
      Call early = sale.purchase("bob").as(token(next, "bob", "drops")).waiting(30);
      mayAnswer = new CompletableFuture<>();
      int before = fetches.get();
      List<CompletableFuture<Answer>> stuck = new ArrayList<>();
      Shop.eventually(
          () -> {
            stuck.add(gateway.api().sendAsync(early));
            assertThat(fetches).hasValueGreaterThan(before);
          });

      sale.hold("cy");
      sale.send(sale.purchase("dee").as(token(known, "dee", "drops"))).expect("202 queued");

      stuck.forEach(answer -> answer.join().expect("401 unauthorized", "503 unavailable"));
      published = List.of(known, next);
      mayAnswer.complete(null);
      Shop.eventually(() -> sale.send(early).expect("201 held"));
    }
  }

  @ConcurrentTest
  void aKeyServerNeedsAnAudience() {
    assertThatThrownBy(() -> shop.startGateway(settings("")))
        .isInstanceOf(SettingError.class)
        .hasMessageContaining("SLUICE_JWT_AUDIENCE");
  }

  private Map<String, String> settings(String audience) {
    return Map.of(
        "SLUICE_JWKS_URL",
        "http://127.0.0.1:" + keyServer.getAddress().getPort() + "/keys",
        "SLUICE_JWT_AUDIENCE",
        audience,
        "SLUICE_JWT_SECRET",
        "",
        "SLUICE_GATEWAY_THREADS",
        "1");
  }

  private static JWK ecKey(String id) throws JOSEException {
    return new ECKeyGenerator(Curve.P_256).keyID(id).generate();
  }

  private static String token(JWK key, String buyer, String audience) throws JOSEException {
    boolean elliptic = key instanceof ECKey;
    return Tokens.signed(
        Tokens.claims(buyer).audience(audience),
        new JWSHeader.Builder(elliptic ? JWSAlgorithm.ES256 : JWSAlgorithm.RS256)
            .keyID(key.getKeyID())
            .build(),
        elliptic ? new ECDSASigner(key.toECKey()) : new RSASSASigner(key.toRSAKey()));
  }
}
