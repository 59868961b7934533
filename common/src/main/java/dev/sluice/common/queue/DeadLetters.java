package dev.sluice.common.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;

/** The topic of command records that no worker could use, each with its reason and its origin. */
public final class DeadLetters implements AutoCloseable {
  /** A letter must fit in Kafka with its headers, or it would stop its partition for ever. */
  private static final int MAX_VALUE_BYTES = 900 * 1024;

  private final KafkaSettings settings;
  private final Outlet outlet;

  /**
   * One dead letter.
   *
   * @param offset its place in the dead-letter topic
   * @param partition the partition of the commands topic that it came from
   */
  public record Letter(
      long offset, long at, int partition, long originalOffset, String reason, ByteBuffer value) {}

  public DeadLetters(KafkaSettings settings) {
    this.settings = settings;
    this.outlet = new Outlet(settings);
  }

  /** Sends a record here. It is safe only after {@link #flush}. */
  public void add(ConsumerRecord<byte[], byte[]> original, String reason) {
    byte[] value = original.value();
    if (value != null && value.length > MAX_VALUE_BYTES) {
      value = Arrays.copyOf(value, MAX_VALUE_BYTES);
    }
    ProducerRecord<byte[], byte[]> letter =
        new ProducerRecord<>(settings.deadLetters(), 0, null, value);
    letter
        .headers()
        .add("sluice_reason", reason.getBytes(UTF_8))
        .add("sluice_partition", Integer.toString(original.partition()).getBytes(UTF_8))
        .add("sluice_offset", Long.toString(original.offset()).getBytes(UTF_8));
    outlet.send(letter);
  }

  /** Puts a letter back on its partition. That is harmless even if it has been decided since. */
  public void resend(Letter letter) {
    outlet.send(
        new ProducerRecord<>(
            settings.commands(), letter.partition(), null, letter.value().array()));
  }

  public void flush() {
    outlet.flush();
  }

  /** Visits the letters that are there now, oldest first. */
  public void read(java.util.function.Consumer<Letter> visitor) {
    TopicPartition partition = new TopicPartition(settings.deadLetters(), 0);
    try (Consumer<byte[], byte[]> consumer = settings.consumer(Map.of("fetch.max.wait.ms", 50))) {
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      long end = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
      Stopwatch silence = Stopwatch.createStarted();
      while (consumer.position(partition) < end) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(200))) {
          silence.reset().start();
          if (record.offset() < end) {
            visitor.accept(letter(record));
          }
        }
        if (silence.elapsed().toSeconds() >= 10) {
          throw new KafkaException("Kafka stopped answering");
        }
      }
    }
  }

  private static Letter letter(ConsumerRecord<byte[], byte[]> record) {
    return new Letter(
        record.offset(),
        record.timestamp(),
        requireNonNullElse(Ints.tryParse(header(record, "sluice_partition")), 0),
        requireNonNullElse(Longs.tryParse(header(record, "sluice_offset")), -1L),
        header(record, "sluice_reason"),
        ByteBuffer.wrap(requireNonNullElse(record.value(), new byte[0])));
  }

  private static String header(ConsumerRecord<byte[], byte[]> record, String name) {
    Header header = record.headers().lastHeader(name);
    return header == null || header.value() == null ? "" : new String(header.value(), UTF_8);
  }

  @Override
  public void close() {
    outlet.close();
  }
}
