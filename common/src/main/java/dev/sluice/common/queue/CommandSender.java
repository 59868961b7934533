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
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Sends commands without ever blocking its caller: the producer is told to fail rather than wait.
 *
 * <p>A failure opens the circuit breaker, and only an empty probe record closes it again. So no
 * buyer's claim is spent on finding out whether Kafka is back.
 */
public final class CommandSender implements AutoCloseable {
  /** The most commands that a caller may put in one record. */
  public static final int MAX_COMMANDS = 256;

  /** The key of a record for whose outcome a client is waiting. It is only a hint to the worker. */
  private static final byte[] AWAITED = {'w'};

  private final KafkaSettings settings;
  private final Complaint complaint = new Complaint("Sending to Kafka");
  private final CircuitBreaker breaker =
      CircuitBreaker.of(
          "kafka",
          CircuitBreakerConfig.custom()
              .slidingWindowSize(4)
              .minimumNumberOfCalls(1)
              .failureRateThreshold(50)
              .build());
  private final Loop probing = Loop.every("Reaching Kafka", Duration.ofSeconds(1), this::probe);
  private volatile @Nullable Producer<byte[], byte[]> producer;

  public CommandSender(KafkaSettings settings) {
    this.settings = settings;
    breaker.transitionToOpenState();
    probing.start();
  }

  public static boolean awaited(ConsumerRecord<byte[], byte[]> record) {
    return Arrays.equals(record.key(), AWAITED);
  }

  /** Whether a send has a fair chance. While it has not, make no claims. */
  public boolean available() {
    return breaker.getState() == CircuitBreaker.State.CLOSED;
  }

  /**
   * Completes when Kafka has acknowledged the record, or fails within the send timeout. After a
   * failure the record may still have been written.
   *
   * @param awaited whether a client waits for the ledger to decide any of the commands
   */
  public CompletableFuture<Boolean> send(Lane lane, List<Command> commands, boolean awaited) {
    if (!available()) {
      return failedFuture(new KafkaException("Kafka is not taking records"));
    }
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    try {
      var unused =
          requireNonNull(producer)
              .send(record(lane, commands, awaited), (written, failure) -> finish(done, failure));
    } catch (RuntimeException e) {
      finish(done, e);
    }
    return done.orTimeout(KafkaSettings.SEND_TIMEOUT.toMillis() + 200, TimeUnit.MILLISECONDS);
  }

  private ProducerRecord<byte[], byte[]> record(
      Lane lane, List<Command> commands, boolean awaited) {
    return new ProducerRecord<>(
        settings.commands(),
        lane.partition(),
        awaited ? AWAITED : null,
        CommandFormat.encode(lane.id(), commands));
  }

  private void finish(CompletableFuture<Boolean> done, @Nullable Exception failure) {
    if (failure == null) {
      breaker.onSuccess(0, TimeUnit.NANOSECONDS);
      complaint.succeeded();
      done.complete(true);
    } else {
      breaker.onError(0, TimeUnit.NANOSECONDS, failure);
      complaint.failed(failure);
      done.completeExceptionally(failure);
      probing.wake();
    }
  }

  /** Starts afresh, since a producer can be left in a fatal state or with stale leader epochs. */
  private void probe() {
    if (available()) {
      return;
    }
    closeProducer(Duration.ZERO);
    Producer<byte[], byte[]> fresh =
        settings.producer(Map.of("batch.size", 64 * 1024, "max.block.ms", 0));
    producer = fresh;
    int any = ThreadLocalRandom.current().nextInt(partitions(fresh));
    Async.join(fresh.send(record(new Lane(CommandFormat.NO_LANE, any), List.of(), false)));
    breaker.transitionToClosedState();
  }

  private int partitions(Producer<byte[], byte[]> fresh) {
    for (int tries = 1; ; tries++) {
      try {
        return fresh.partitionsFor(settings.commands()).size();
      } catch (TimeoutException notKnownYet) {
        if (tries == 200) {
          throw new TimeoutException("No broker has described the topic " + settings.commands());
        }
        Async.sleep(Duration.ofMillis(10));
      }
    }
  }

  private void closeProducer(Duration patience) {
    Producer<byte[], byte[]> old = producer;
    if (old != null) {
      old.close(patience);
    }
  }

  @Override
  public void close() {
    probing.close();
    closeProducer(KafkaSettings.SEND_TIMEOUT);
  }
}
