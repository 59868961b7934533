package dev.sluice.common.queue;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** A producer for one thread that sends many records and then waits for them all. */
public final class Outlet implements AutoCloseable {
  private final KafkaSettings settings;
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
  private final Callback callback =
      (written, e) -> {
        if (e != null) {
          failure.set(e);
        }
      };
  private @Nullable Producer<byte[], byte[]> producer;

  public Outlet(KafkaSettings settings) {
    this.settings = settings;
  }

  public void send(ProducerRecord<byte[], byte[]> record) {
    if (producer == null) {
      producer =
          settings.producer(
              Map.of(
                  "linger.ms",
                  1000,
                  "compression.type",
                  "lz4",
                  "batch.size",
                  256 * 1024,
                  "max.request.size",
                  2 * 1024 * 1024,
                  "max.block.ms",
                  2000,
                  "delivery.timeout.ms",
                  5000));
    }
    try {
      var unused = producer.send(record, callback);
    } catch (RuntimeException e) {
      failure.set(e);
    }
    check();
  }

  /** Returns once Kafka has acknowledged all that was sent. */
  public void flush() {
    if (producer != null) {
      producer.flush();
    }
    check();
  }

  private void check() {
    Exception cause = failure.get();
    if (cause != null) {
      close();
      throw new KafkaException(cause);
    }
  }

  /** Drops what is unsent. The next send starts with a new producer. */
  @Override
  public void close() {
    if (producer != null) {
      producer.close(Duration.ofMillis(1));
      producer = null;
    }
    failure.set(null);
  }
}
