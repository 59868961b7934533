package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Answer;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Event;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.common.runtime.Async;
import dev.sluice.worker.Worker;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;

class EventsTest extends SharedShop {
  @ConcurrentTest
  void eachChangeIsACloudEventWithTheWholeReservation() {
    ShopSale sale = shop.sale(5);
    String body = "{buyer: 'ann', items: [{sku: 'shoe'}], reference: 'cart-9'}";
    Answer held = sale.send(Call.post(sale.path() + "/reservations", body).key("k").waiting(30));
    Answer confirmed = sale.confirm(held.id());
    Answer refunded = sale.refund(held.id(), true);

    sale.assertAgreement();

    List<Event> events = sale.events();
    assertThat(events)
        .extracting(Event::body)
        .containsExactly(held.json(), confirmed.json(), refunded.json());
    for (Event event : events) {
      assertThat(event.key()).isEqualTo(held.id());
      assertThat(event.type())
          .isEqualTo("sluice.reservation." + event.body().get("status").asText());
      assertThat(event.body().get("reference").asText()).isEqualTo("cart-9");
      assertThat(event.headers())
          .containsEntry("ce_specversion", "1.0")
          .containsEntry("content-type", "application/json")
          .containsKeys("ce_id", "ce_source", "ce_time")
          .doesNotContainKey("ce_rehearsal");
    }
  }

  @ConcurrentTest
  void anItemSaysWhenItSellsOutAndWhenItIsBack() {
    ShopSale sale = shop.sale("items: [{sku: 'shoe', stock: 2}, {sku: 'hat', stock: 2}]");
    sale.buy("hal", "k", "{sku: 'hat'}").expect("201 held");
    sale.hold("ann");
    String last = sale.hold("bob");
    sale.cancel(last).expect("200 cancelled");
    sale.restock(-1).expect("200");
    sale.restock(4).expect("200");

    awaitItemEvents(sale, "sold_out", "back_in_stock", "sold_out", "back_in_stock");
  }

  @ConcurrentTest
  void anItemOnSeveralLanesSellsOutOnlyWhenAllAreEmpty() {
    ShopSale sale = shop.sale(8, "lanes: 4");
    List<String> ids = IntStream.range(0, 7).mapToObj(i -> sale.hold("b" + i)).toList();
    sale.assertAgreement();
    awaitItemEvents(sale);

    sale.hold("last");
    awaitItemEvents(sale, "sold_out");
    ids.forEach(id -> sale.cancel(id).expect("200 cancelled"));

    sale.assertAgreement();
    awaitItemEvents(sale, "sold_out", "back_in_stock");
  }

  @ConcurrentTest
  void aRehearsalsEventsAreMarked() {
    ShopSale sale = shop.sale(1, "rehearsal: true");
    sale.hold("ann");

    awaitItemEvents(sale, "sold_out");
    sale.assertAgreement();

    assertThat(sale.events())
        .hasSize(2)
        .allMatch(event -> event.body().path("rehearsal").asBoolean())
        .allMatch(event -> event.headers().containsKey("ce_rehearsal"));
  }

  @ConcurrentTest
  void changesThatAStoppedWorkerCommittedButCouldNotPublishComeFromTheNext() {
    try (Shop own = Shop.start()) {
      ShopSale sale = own.sale(2);
      limitEventSize(own, 1);
      sale.confirm(sale.hold("ann")).expect("200 confirmed");
      sale.hold("bob");
      own.stop(Worker.class);
      assertThat(own.events()).isEmpty();

      limitEventSize(own, 1_000_000);
      own.startWorker();

      sale.assertAgreement();
      awaitItemEvents(sale, "sold_out");
      assertThat(sale.events()).hasSize(4);
    }
  }

  private static void awaitItemEvents(ShopSale sale, String... types) {
    List<String> expected = Stream.of(types).map(type -> "shoe sluice.item." + type).toList();
    Shop.eventually(
        () ->
            assertThat(sale.events())
                .filteredOn(event -> !event.aboutReservation())
                .extracting(event -> event.body().get("sku").asText() + " " + event.type())
                .isEqualTo(expected));
  }

  private static void limitEventSize(Shop own, int bytes) {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, own.kafka().events());
    ConfigEntry limit = new ConfigEntry("max.message.bytes", Integer.toString(bytes));
    var kafka = own.stores().topics().admin();
    Async.join(
        kafka
            .incrementalAlterConfigs(
                Map.of(topic, List.of(new AlterConfigOp(limit, AlterConfigOp.OpType.SET))))
            .all());
    Shop.eventually(
        () ->
            assertThat(
                    kafka
                        .describeConfigs(List.of(topic))
                        .all()
                        .get()
                        .get(topic)
                        .get(limit.name())
                        .value())
                .isEqualTo(limit.value()));
  }
}
