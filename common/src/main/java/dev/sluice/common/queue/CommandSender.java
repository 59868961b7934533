package dev.sluice.common.queue;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.sluice.common.model.Command;
import dev.sluice.common.model.Lane;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Complaint;
import dev.sluice.common.runtime.Loop;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.jspecify.annotations.Nullable;

/**
 * Sends commands without ever blocking its caller. Kafka's producer can block, so one thread of its
 * own feeds it from a bounded queue.
 *
 * <p>A circuit breaker opens when sends fail. Only an empty probe record closes it again, so no
 * buyer's claim is spent on finding out whether Kafka is back.
 */
public final class CommandSender implements AutoCloseable {
  /** The most commands that a caller may put in one record. */
  public static final int MAX_COMMANDS = 256;

  private static final int QUEUED_RECORDS = 16_384;

  private final KafkaSettings settings;
  private final BlockingQueue<Send> queue = new ArrayBlockingQueue<>(QUEUED_RECORDS);
  private final Complaint complaint = new Complaint("Sending to Kafka");
  private final CircuitBreaker breaker =
      CircuitBreaker.of(
          "kafka",
          CircuitBreakerConfig.custom()
              .slidingWindowSize(4)
              .minimumNumberOfCalls(1)
              .failureRateThreshold(50)
              .build());
  private final Loop loop = new Loop("Reaching Kafka", Duration.ofSeconds(1), this::pass);
  private @Nullable Producer<byte[], byte[]> producer;

  private record Send(ProducerRecord<byte[], byte[]> record, CompletableFuture<Boolean> done) {}

  public CommandSender(KafkaSettings settings) {
    this.settings = settings;
    breaker.transitionToOpenState();
    loop.start();
  }

  /** Whether a send has a fair chance. While it has not, make no claims. */
  public boolean available() {
    return breaker.getState() == CircuitBreaker.State.CLOSED && queue.size() < QUEUED_RECORDS / 2;
  }

  /**
   * Completes when Kafka has acknowledged the record, or fails within the send timeout. After a
   * failure the record may still have been written.
   */
  public CompletableFuture<Boolean> send(Lane lane, List<Command> commands) {
    Send send = new Send(record(lane, commands), new CompletableFuture<>());
    if (breaker.getState() != CircuitBreaker.State.CLOSED || !queue.offer(send)) {
      return failedFuture(new KafkaException("Kafka is not taking records"));
    }
    loop.wake();
    return send.done()
        .orTimeout(KafkaSettings.SEND_TIMEOUT.toMillis() + 200, TimeUnit.MILLISECONDS);
  }

  private ProducerRecord<byte[], byte[]> record(Lane lane, List<Command> commands) {
    return new ProducerRecord<>(
        settings.commands(), lane.partition(), null, CommandFormat.encode(lane.id(), commands));
  }

  private boolean pass() {
    if (breaker.getState() != CircuitBreaker.State.CLOSED || producer == null) {
      probe();
    }
    Send send = queue.poll();
    if (send != null && !send.done().isDone()) {
      try {
        var unused =
            requireNonNull(producer)
                .send(send.record(), (written, failure) -> finish(send, failure));
      } catch (RuntimeException e) {
        finish(send, e);
      }
    }
    return send != null;
  }

  private void finish(Send send, @Nullable Exception failure) {
    if (failure == null) {
      breaker.onSuccess(0, TimeUnit.NANOSECONDS);
      complaint.succeeded();
      send.done().complete(true);
    } else {
      breaker.onError(0, TimeUnit.NANOSECONDS, failure);
      complaint.failed(failure);
      send.done().completeExceptionally(failure);
      loop.wake();
    }
  }

  /** Starts afresh, since a producer can be left in a fatal state or with stale leader epochs. */
  private void probe() {
    if (producer != null) {
      producer.close(Duration.ZERO);
    }
    for (Send send = queue.poll(); send != null; send = queue.poll()) {
      send.done().completeExceptionally(new KafkaException("Kafka is not taking records"));
    }
    producer = settings.producer(Map.of("batch.size", 64 * 1024));
    List<PartitionInfo> partitions = producer.partitionsFor(settings.commands());
    int any = ThreadLocalRandom.current().nextInt(partitions.size());
    Async.join(producer.send(record(new Lane(CommandFormat.NO_LANE, any), List.of())));
    breaker.transitionToClosedState();
  }

  @Override
  public void close() {
    loop.close();
    if (producer != null) {
      producer.close(KafkaSettings.SEND_TIMEOUT);
    }
  }
}
