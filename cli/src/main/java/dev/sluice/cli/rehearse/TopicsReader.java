package dev.sluice.cli.rehearse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.rehearse.check.Books.Notice;
import dev.sluice.cli.rehearse.check.Stage;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Json;
import dev.sluice.common.queue.CommandFormat;
import dev.sluice.common.queue.KafkaSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.TimestampType;

/** Reads what Kafka has been given about one sale since this reader was made. */
final class TopicsReader {
  private final Tape eventTape;
  private final Tape commandTape;
  private final byte[] source;
  private final List<Notice> events = new ArrayList<>();
  private final Map<String, Long> confirmsLogged = new HashMap<>();

  TopicsReader(KafkaSettings kafka, String sale) {
    eventTape = new Tape(kafka, kafka.events());
    commandTape = new Tape(kafka, kafka.commands());
    source = ("/" + kafka.namespace() + "/sales/" + sale).getBytes(UTF_8);
  }

  /** The reservation events up to now. */
  List<Notice> events() {
    eventTape.play(this::readEvent);
    return List.copyOf(events);
  }

  /** When each reservation's first confirm was appended, by the broker's clock. */
  Map<String, Long> confirmsLogged() {
    commandTape.play(this::readCommands);
    return confirmsLogged;
  }

  private void readEvent(ConsumerRecord<byte[], byte[]> record) {
    Header from = record.headers().lastHeader("ce_source");
    if (from == null || !Arrays.equals(from.value(), source)) {
      return;
    }
    String type = new String(record.headers().lastHeader("ce_type").value(), UTF_8);
    if (type.startsWith("sluice.reservation.")) {
      JsonNode json = Json.read(record.value());
      Stage stage = Stage.named(type.substring(type.lastIndexOf('.') + 1));
      events.add(new Notice(json.required("id").asText(), json.required("version").asInt(), stage));
    }
  }

  private void readCommands(ConsumerRecord<byte[], byte[]> record) {
    if (record.timestampType() == TimestampType.LOG_APPEND_TIME
        && CommandFormat.decode(record.value()) instanceof CommandFormat.Commands decoded) {
      for (Command command : decoded.commands()) {
        if (command.kind() == Command.Kind.CONFIRM) {
          confirmsLogged.putIfAbsent(command.claim().id().toString(), record.timestamp());
        }
      }
    }
  }
}
