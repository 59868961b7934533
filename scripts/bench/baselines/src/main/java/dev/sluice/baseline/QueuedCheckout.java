package dev.sluice.baseline;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Profile;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.stereotype.Service;
import tools.jackson.databind.json.JsonMapper;

/** A local sold-out flag, then Redis, then Kafka's acknowledgement. */
@Service
@Profile("!update")
class QueuedCheckout implements Checkout {
  private record Item(String sale, String sku) {}

  private final Set<Item> soldOut = ConcurrentHashMap.newKeySet();
  private final Gate gate;
  private final KafkaTemplate<String, byte[]> kafka;
  private final JsonMapper json;
  private final String topic;

  QueuedCheckout(
      Gate gate,
      KafkaTemplate<String, byte[]> kafka,
      JsonMapper json,
      @Value("${orders.topic}") String topic) {
    this.gate = gate;
    this.kafka = kafka;
    this.json = json;
    this.topic = topic;
  }

  @Override
  public Outcome buy(Order order) {
    for (Order.Line line : order.items()) {
      if (soldOut.contains(new Item(order.sale(), line.sku()))) {
        return Outcome.SOLD_OUT;
      }
    }
    Outcome outcome = gate.claim(order);
    if (outcome == Outcome.ACCEPTED) {
      // A repeat is sent again, in case the first send failed. The consumer drops duplicates.
      kafka.send(topic, order.sale(), json.writeValueAsBytes(order)).join();
    } else if (outcome == Outcome.SOLD_OUT && order.items().size() == 1) {
      soldOut.add(new Item(order.sale(), order.items().get(0).sku()));
    }
    return outcome;
  }
}
