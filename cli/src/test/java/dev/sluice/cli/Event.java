package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.common.model.Json;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** One record of the events topic. */
public record Event(String key, Map<String, String> headers, JsonNode body) {
  static Event of(ConsumerRecord<byte[], byte[]> record) {
    Map<String, String> headers = new HashMap<>();
    record
        .headers()
        .forEach(header -> headers.put(header.key(), new String(header.value(), UTF_8)));
    return new Event(new String(record.key(), UTF_8), headers, Json.read(record.value()));
  }

  public String type() {
    return headers.get("ce_type");
  }

  public boolean aboutReservation() {
    return type().startsWith("sluice.reservation.");
  }
}
