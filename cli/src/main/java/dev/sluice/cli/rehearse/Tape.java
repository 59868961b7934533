package dev.sluice.cli.rehearse;

import com.google.common.base.Stopwatch;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.common.queue.KafkaSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/** A topic from one moment on. */
final class Tape {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final KafkaSettings kafka;
  private final String topic;
  private final Map<TopicPartition, Long> places = new HashMap<>();

  /** Starts at the topic's present end. */
  Tape(KafkaSettings kafka, String topic) {
    this.kafka = kafka;
    this.topic = topic;
    try (Consumer<byte[], byte[]> consumer = open()) {
      places.putAll(consumer.endOffsets(consumer.assignment()));
    }
  }

  /** Hands over the records between the last call and the topic's present end. */
  void play(java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> reader) {
    try (Consumer<byte[], byte[]> consumer = open()) {
      Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
      ends.keySet()
          .forEach(partition -> consumer.seek(partition, places.getOrDefault(partition, 0L)));
      Stopwatch idle = Stopwatch.createStarted();
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
        records.forEach(reader);
        if (!records.isEmpty()) {
          idle.reset().start();
        } else if (idle.elapsed().compareTo(PATIENCE) > 0) {
          throw Failure.cannotRun("Kafka stopped delivering " + topic + ".");
        }
      }
      ends.keySet().forEach(partition -> places.put(partition, consumer.position(partition)));
    }
  }

  private Consumer<byte[], byte[]> open() {
    Consumer<byte[], byte[]> consumer =
        kafka.consumer(
            Map.of(
                "auto.offset.reset",
                "earliest",
                "fetch.max.wait.ms",
                20,
                "max.poll.records",
                10_000));
    try {
      consumer.assign(
          consumer.partitionsFor(topic).stream()
              .map(info -> new TopicPartition(topic, info.partition()))
              .toList());
      return consumer;
    } catch (RuntimeException e) {
      consumer.close();
      throw e;
    }
  }
}
