package dev.sluice.cli.cases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Api;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.cli.Tokens;
import dev.sluice.cli.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Damaged requests and records. Other damage: {@code -Dsluice.seed=N}. */
class FuzzTest extends SharedShop {
  private static final long SEED = Long.getLong("sluice.seed", 1);

  private final Mutator mutator = new Mutator(SEED);

  @ConcurrentTest
  void damagedBuyersRequestsGetAProblemAndMoveNoStock() throws IOException {
    ShopSale sale = shop.sale(5);
    String dead = sale.cancel(sale.hold("ann")).id();
    // Whatever stays well-formed is a replay, or meets a limit or a pause.
    sale.patch("paused: true").expect("200");
    String list = sale.path() + "/reservations";

    fuzz(
        shop.gateway(),
        3000,
        List.of(
            Call.post(list, "{buyer: 'bob', items: [{sku: 'shoe', quantity: 1}], reference: 'r'}")
                .key("k"),
            sale.purchase("ann").as(Tokens.of("ann")),
            Call.post(sale.path(dead) + "/confirm", "{payment_reference: 'p'}"),
            Call.post(sale.path(dead) + "/cancel", "{}"),
            Call.post(sale.path(dead) + "/refund", "{restock: false}"),
            Call.post(sale.path(dead) + "/extend", "{seconds: 5}"),
            Call.get(sale.path(dead)),
            Call.get(list),
            Call.get(sale.path())));

    assertThat(sale.books()).isEqualTo(new ShopSale.Books(5, 5, 0, 0));
    sale.patch("paused: false").expect("200");
    Shop.eventually(() -> sale.hold("cy"));
    sale.assertAgreement();
  }

  @ConcurrentTest
  void damagedPurchasesOfAnOpenSaleTakeOnlyTheUnitsThatTheirAnswersName() throws IOException {
    ShopSale sale = shop.sale(100_000, "limit_per_buyer: 1000");
    List<Call> calls =
        IntStream.range(0, 1000).mapToObj(i -> sale.purchase("buyer" + i, "key", 2)).toList();

    Map<String, Integer> granted = new HashMap<>();
    for (Answer answer : fuzz(shop.gateway(), 1000, calls)) {
      if (answer.ok()) {
        granted.put(answer.id(), answer.json().at("/items/0/quantity").asInt());
      }
    }

    sale.assertAgreement();
    assertThat(Maps.transformValues(sale.ledger(), each -> each.at("/items/0/quantity").asInt()))
        .isNotEmpty()
        .isEqualTo(granted);
  }

  @ConcurrentTest
  void damagedOperatorsRequestsGetAProblemAndLeaveSoundSales() throws IOException {
    try (Shop own = Shop.start()) {
      ShopSale sale = own.sale(50);
      String dead = sale.cancel(sale.hold("ann")).id();
      String rules =
          "ends_at: '2099-02-01T00:00:00Z', limit_per_buyer: 2, hold_seconds: 5, max_hold_seconds: 9";
      String draft =
          "{items: [{sku: 'a', stock: 1, limit_per_buyer: 1}], starts_at: '2099-01-01T00:00:00Z', lanes: 1, ";

      fuzz(
          own.admin(),
          1200,
          List.of(
              Call.of("PUT", "/v1/sales/draft").body(Call.json(draft + rules + "}")),
              Call.of("PATCH", sale.path()).body(Call.json("{show_stock: true, " + rules + "}")),
              Call.post(sale.path() + "/stock", "{sku: 'shoe', delta: -99}").key("k"),
              Call.post(sale.path(dead) + "/refund", "{restock: false}"),
              Call.of("POST", sale.path() + "/allow-list")
                  .body("text/csv", "id,n\n\"a\",1\nb,2\n".getBytes(UTF_8)),
              Call.post("/v1/reconciliations", "{sale: 'none', dry_run: true}"),
              Call.get("/v1/reconciliations"),
              Call.get("/v1/sales"),
              Call.get(sale.path() + "/reservations"),
              Call.get(sale.path() + "/journal")));

      assertThat(own.audit(null, true).findings()).isEmpty();
      assertThat(sale.books().held()).isZero();
    }
  }

  @ConcurrentTest
  void damagedRecordsStopNoWorker() {
    try (Shop own = Shop.start(Map.of("SLUICE_KAFKA_PARTITIONS", "1"));
        CommandTopic topic = new CommandTopic(own)) {
      ShopSale sale =
          own.sale(
              "items: [{sku: 'shoe', stock: 50}, {sku: 'hat', stock: 50}], limit_per_buyer: 5");
      String id = sale.buy("ann", "k", "{sku: 'shoe'}, {sku: 'hat', quantity: 2}").id();
      sale.extend(id, 900).expect("200 held");
      sale.send(Call.post(sale.path(id) + "/confirm", "{payment_reference: 'p'}"))
          .expect("200 confirmed");
      sale.cancel(sale.hold("bob")).expect("200 cancelled");
      List<byte[]> sound = topic.records().stream().map(ConsumerRecord::value).toList();
      List<byte[]> broken = new ArrayList<>(Arrays.asList(null, new byte[0], new byte[1_000_000]));
      Stream.generate(() -> mutator.damage(mutator.any(sound), 0)).limit(1000).forEach(broken::add);

      topic.send(0, broken);
      topic.awaitRead();

      assertThat(topic.deadLetters()).hasSameSizeAs(broken);
      assertThat(sale.books()).isEqualTo(new ShopSale.Books(100, 97, 0, 3));

      // With a right checksum some are real commands, so the books may move but must still add up.
      topic.send(
          0,
          Stream.generate(() -> mutator.damage(mutator.any(sound), 3))
              .filter(record -> record.length > 7)
              .limit(2000)
              .map(CommandTopic::sealed)
              .toList());
      topic.awaitRead();

      sale.restock(1).expect("200");
      sale.hold("cy");
      assertThat(sale.books().available()).isNotNegative();
      assertThat(own.audit(sale.id(), true).findings()).isEmpty();
      Shop.eventually(
          () ->
              assertThat(sale.events())
                  .anyMatch(event -> event.body().path("buyer").asText().equals("cy")));
    }
  }

  private List<Answer> fuzz(Api api, int count, List<Call> sound) throws IOException {
    List<Answer> answers = new ArrayList<>();
    List<String> faults = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      try (Wire wire = new Wire(api)) {
        Answer answer = wire.send(mutator.damage(mutator.any(sound)));
        answers.add(answer);
        if (answer.status() >= 500 || (answer.status() >= 400 && !isProblem(answer))) {
          faults.add(Ascii.truncate(answer + " " + answer.call().headers(), 500, "..."));
        }
      }
    }
    assertThat(faults).as("seed %d", SEED).isEmpty();
    assertThat(answers).filteredOn(answer -> answer.status() == 400).hasSizeGreaterThan(count / 10);
    return answers;
  }

  private static boolean isProblem(Answer answer) {
    return "application/problem+json".equals(answer.header("Content-Type"))
        && !answer.field("code").isEmpty()
        && !answer.field("detail").isEmpty();
  }
}
