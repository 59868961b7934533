package dev.sluice.cli.cases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.Event;
import dev.sluice.cli.Node;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.common.queue.CommandSender;
import dev.sluice.worker.Worker;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

class CommandLogTest {
  private Shop shop;
  private CommandTopic topic;

  @BeforeEach
  void open() {
    shop = Shop.start(Map.of("SLUICE_KAFKA_PARTITIONS", "1"));
    topic = new CommandTopic(shop);
  }

  @AfterEach
  void close() {
    topic.close();
    shop.close();
  }

  @ConcurrentTest
  void oneUndecodableRecordIsSetAsideAndTheOthersComplete() {
    ShopSale sale = shop.sale(100);
    byte[] garbage = "{\"buyer\": \"a\0b\"}".getBytes(UTF_8);
    shop.stop(Worker.class);
    IntStream.range(0, 50).forEach(i -> sale.queue("b" + i));
    topic.send(0, List.of(garbage));
    IntStream.range(50, 99).forEach(i -> sale.queue("b" + i));

    shop.startWorker();

    sale.awaitBooks(100, 1, 99, 0);
    assertThat(topic.deadLetters()).extracting(ConsumerRecord::value).containsExactly(garbage);
    Shop.eventually(() -> assertThat(shop.metric("dead_letters_total")).isOne());
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aRecordOfANewerFormatIsWaitedOnAndNotSetAside() {
    ShopSale sale = shop.sale(5);
    sale.hold("ann");
    byte[] newer = topic.records().get(0).value();
    newer[2]++;

    topic.send(0, List.of(CommandTopic.sealed(newer)));
    Answer behind = sale.send(sale.purchase("bob").waiting(1));

    behind.expect("202 queued");
    Shop.eventually(() -> assertThat(shop.metric("newer_format_partitions")).isOne());
    assertThat(topic.deadLetters()).isEmpty();
    assertThat(sale.ledger()).hasSize(1);
  }

  @ConcurrentTest
  void aRecordTellsTheWorkerWhetherAClientWaitsForIt() {
    ShopSale sale = shop.sale(5);
    sale.queue("patient");
    sale.confirm(sale.hold("waiting")).expect("200 confirmed");

    assertThat(topic.records())
        .extracting(CommandSender::awaited)
        .containsExactly(false, true, true);
  }

  @ConcurrentTest
  void replayingTheWholeTopicChangesNothing() {
    ShopSale sale = shop.sale(6, "limit_per_buyer: 2");
    sale.confirm(sale.hold("paid")).expect("200 confirmed");
    sale.cancel(sale.hold("cancelled")).expect("200 cancelled");
    sale.refund(sale.confirm(sale.hold("refunded")).id(), true).expect("200 refunded");
    sale.refund(sale.hold("written-off"), false).expect("200 refunded");
    sale.extend(sale.hold("extended"), 900).expect("200 held");
    shop.redis().hset(sale.gateKey("meta"), "available:0", "9");
    shop.stop(Worker.class);
    List<String> late =
        Stream.of("x", "y").map(buyer -> sale.send(sale.purchase(buyer, "k", 2)).id()).toList();
    shop.startWorker();
    sale.awaitStatus(late.get(1), "rejected");
    // With stock to spare, a second verdict would differ from the first.
    sale.restock(10).expect("200");

    assertReplayChangesNothing(sale);
  }

  @ConcurrentTest
  void confirmsThatRaceExpiryEndOneWayOrTheOtherForGood() {
    ShopSale sale = shop.sale(1000, "hold_seconds: 4");
    shop.stop(Worker.class);
    List<Answer> queued = Crowd.send(shop.gateways(), 50, 1000, i -> sale.purchase("b" + i));
    shop.startWorker();
    Instant deadline = sale.awaitStatus(queued.get(0).id(), "held").time("expires_at");
    IntFunction<Call> confirm = i -> Call.of("POST", sale.path(queued.get(i).id()) + "/confirm");
    List<Answer> answers = new CopyOnWriteArrayList<>();
    Shop.awaitClock(deadline.minusMillis(1000));

    // A trickle runs into the expiry, however fast this machine is. Then come all the rest.
    Shop.eventually(
        () -> {
          IntStream.range(answers.size(), Math.min(1000, answers.size() + 8))
              .mapToObj(i -> shop.gateway().sendAsync(confirm.apply(i)))
              .toList()
              .forEach(answer -> answers.add(answer.join()));
          assertThat(answers).anyMatch(answer -> !answer.ok());
        });
    int sent = answers.size();
    answers.addAll(Crowd.send(shop.gateways(), 50, 1000 - sent, i -> confirm.apply(sent + i)));

    assertThat(Crowd.outcomes(answers)).containsOnlyKeys("200 confirmed", "409 hold_expired");
    Map<String, JsonNode> ledger = sale.ledger();
    for (int i = 0; i < 1000; i++) {
      assertThat(ledger.get(queued.get(i).id()).get("status").asText())
          .isEqualTo(answers.get(i).ok() ? "confirmed" : "expired");
    }
    assertReplayChangesNothing(sale);
  }

  /** Reads the topic again from its start, and then a copy of it in reverse. */
  private void assertReplayChangesNothing(ShopSale sale) {
    sale.assertAgreement();
    Map<String, JsonNode> ledger = sale.ledger();
    ShopSale.Books books = sale.books();
    List<Event> events = sale.events();
    shop.stop(Worker.class);
    assertThat(shop.execute("update positions set next_offset = 0, leader_epoch = -1")).isOne();

    Node worker = shop.startWorker();
    topic.awaitRead();
    topic.send(0, Lists.reverse(Lists.transform(topic.records(), ConsumerRecord::value)));
    topic.awaitRead();

    assertThat(worker.metric("commands_total")).isGreaterThan(2.0 * ledger.size());
    assertThat(sale.ledger()).isEqualTo(ledger);
    assertThat(sale.books()).isEqualTo(books);
    sale.assertAgreement();
    assertThat(sale.events()).hasSameSizeAs(events);
  }
}
