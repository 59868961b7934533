package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Answer;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.Node;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.ShopSale;
import dev.sluice.cli.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class CorsTest extends SharedShop {
  private static final String ORIGIN = "https://shop.example";
  private static final String ALLOWED = "Access-Control-Allow-Origin";

  private static Node gateway;

  @BeforeAll
  static void open() {
    gateway = shop.startGateway(Map.of("SLUICE_CORS_ORIGINS", "https://other.example, " + ORIGIN));
  }

  @AfterAll
  static void close() {
    gateway.close();
  }

  @ConcurrentTest
  void aPreflightNeedsNoTokenAndAllowsWhatAPurchaseSends() {
    Answer answer = gateway.api().send(preflight(ORIGIN)).expect("204", "200");

    assertThat(answer.header(ALLOWED)).isEqualTo(ORIGIN);
    assertThat(answer.header("Access-Control-Allow-Methods")).contains("GET", "POST");
    assertThat(answer.header("Access-Control-Allow-Headers").toLowerCase(Locale.ROOT))
        .contains("authorization", "content-type", "idempotency-key", "prefer");
  }

  @ConcurrentTest
  void aPageCanReadEveryAnswerAndItsHeadersErrorsToo() {
    ShopSale sale = shop.sale(1);
    Call buy = sale.purchase("ann").as(Tokens.of("ann")).with("Origin", ORIGIN);
    List<Answer> answers = new ArrayList<>();

    Stream.of(
            buy,
            buy.key(null),
            buy.as("wrong"),
            buy.as(Tokens.of("bob")),
            Call.get("/v1/sales/none").with("Origin", ORIGIN),
            buy.key("second"),
            buy.body("application/json", new byte[20_000]))
        .forEach(call -> answers.add(gateway.api().send(call)));
    answers.addAll(Crowd.send(List.of(gateway.api()), 10, 500, i -> buy));

    assertThat(answers).extracting(Answer::status).contains(202, 400, 401, 403, 404, 409, 413, 429);
    for (Answer answer : answers) {
      assertThat(answer.header(ALLOWED)).as("%s", answer).isEqualTo(ORIGIN);
      assertThat(answer.header("Vary")).containsIgnoringCase("Origin");
      assertThat(answer.header("Access-Control-Expose-Headers").toLowerCase(Locale.ROOT))
          .contains("location", "retry-after");
    }
  }

  @ConcurrentTest
  void noOtherOriginIsAllowedAndByDefaultNoneIs() {
    for (String origin : List.of(ORIGIN + ".test", "http://shop.example", "null")) {
      assertThat(gateway.api().send(preflight(origin)).header(ALLOWED)).isNull();
    }
    assertThat(shop.gateway().send(preflight(ORIGIN)).header(ALLOWED)).isNull();
    assertThat(shop.admin().send(preflight(ORIGIN)).header(ALLOWED)).isNull();
  }

  private static Call preflight(String origin) {
    return Call.of("OPTIONS", "/v1/sales/any/reservations")
        .as(null)
        .with("Origin", origin)
        .with("Access-Control-Request-Method", "POST")
        .with(
            "Access-Control-Request-Headers", "authorization,content-type,idempotency-key,prefer");
  }
}
