package dev.sluice.common.queue;

import com.google.common.collect.Maps;
import dev.sluice.common.model.Position;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One worker's share of the commands topic. The ledger says where to read, so a partition is paused
 * from its assignment until {@link #seek}. One thread uses it.
 */
public final class CommandLog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CommandLog.class);

  private final KafkaSettings settings;
  private final Set<Integer> placed = new HashSet<>();
  private final Set<Integer> lost = new HashSet<>();
  private final Map<TopicPartition, OffsetAndMetadata> uncommitted = new HashMap<>();
  private volatile Set<Integer> assigned = Set.of();
  private volatile boolean joined;
  private @Nullable Consumer<byte[], byte[]> consumer;

  /**
   * One partition's part of a poll, and the place after it.
   *
   * @param more whether the partition had more than one poll could bring
   */
  public record Slice(
      int partition,
      List<ConsumerRecord<byte[], byte[]>> records,
      long next,
      int leaderEpoch,
      boolean more) {}

  public CommandLog(KafkaSettings settings) {
    this.settings = settings;
  }

  /** The partitions that are this worker's. Any thread may ask. */
  public Set<Integer> assigned() {
    return assigned;
  }

  /** Whether the group has taken this worker in. Any thread may ask. */
  public boolean joined() {
    return joined;
  }

  /** Whether the partition has been given a place since it was assigned. */
  public boolean placed(int partition) {
    return placed.contains(partition);
  }

  /** Whether Kafka has said that the place which the partition was given no longer exists. */
  public boolean lost(int partition) {
    return lost.contains(partition);
  }

  public List<Slice> poll(Duration timeout) {
    try {
      ConsumerRecords<byte[], byte[]> polled = consumer().poll(timeout);
      List<Slice> slices = new ArrayList<>();
      polled
          .nextOffsets()
          .forEach(
              (partition, next) ->
                  slices.add(
                      new Slice(
                          partition.partition(),
                          polled.records(partition),
                          next.offset(),
                          next.leaderEpoch().orElse(-1),
                          consumer().currentLag(partition).orElse(0) > 0)));
      return slices;
    } catch (OffsetOutOfRangeException e) {
      for (TopicPartition partition : e.partitions()) {
        lost.add(partition.partition());
        pause(partition.partition());
      }
      return List.of();
    } catch (KafkaException e) {
      close();
      throw e;
    }
  }

  public void seek(Position position) {
    TopicPartition partition = partition(position.partition());
    consumer().seek(partition, offset(position));
    consumer().resume(List.of(partition));
    placed.add(position.partition());
    lost.remove(position.partition());
    reached(position);
  }

  /** Stops reading a partition until the next {@link #seek}. */
  public void pause(int partition) {
    if (assigned.contains(partition)) {
      consumer().pause(List.of(partition(partition)));
    }
    placed.remove(partition);
  }

  /** Notes a position for the next {@link #commit}. */
  public void reached(Position position) {
    uncommitted.put(partition(position.partition()), offset(position));
  }

  /** Tells the group where the ledger is. Only lag tools read these offsets. */
  public void commit() {
    if (consumer != null && !uncommitted.isEmpty()) {
      Map<TopicPartition, OffsetAndMetadata> offsets =
          Map.copyOf(Maps.transformValues(uncommitted, at -> new OffsetAndMetadata(at.offset())));
      uncommitted.clear();
      consumer.commitAsync(
          offsets,
          (done, failure) -> {
            if (failure != null) {
              LOG.debug("Offsets were not committed", failure);
              offsets.forEach(
                  (partition, at) -> {
                    if (assigned.contains(partition.partition())) {
                      uncommitted.putIfAbsent(partition, at);
                    }
                  });
            }
          });
    }
  }

  /** Leaves the group at once. The next poll joins it again with a client that has no memory. */
  @Override
  public void close() {
    Consumer<byte[], byte[]> closing = consumer;
    try {
      if (closing != null) {
        commit();
        closing.close(CloseOptions.timeout(Duration.ofSeconds(2)));
      }
    } finally {
      consumer = null;
      joined = false;
      forget();
    }
  }

  private void forget() {
    assigned = Set.of();
    placed.clear();
    lost.clear();
    uncommitted.clear();
  }

  private Consumer<byte[], byte[]> consumer() {
    if (consumer == null) {
      consumer =
          settings.consumer(
              Map.of(
                  "group.id",
                  settings.group(),
                  "group.protocol",
                  "classic",
                  // A sale's lanes sit on neighbouring partitions, which this deals to different
                  // workers.
                  "partition.assignment.strategy",
                  RoundRobinAssignor.class.getName(),
                  "session.timeout.ms",
                  7000,
                  "heartbeat.interval.ms",
                  500,
                  "max.poll.interval.ms",
                  60_000,
                  "metadata.max.age.ms",
                  5000,
                  "max.poll.records",
                  20_000,
                  "max.partition.fetch.bytes",
                  512 * 1024,
                  "fetch.max.bytes",
                  2 * 1024 * 1024));
      consumer.subscribe(List.of(settings.commands()), new Assignment());
    }
    return consumer;
  }

  private TopicPartition partition(int number) {
    return new TopicPartition(settings.commands(), number);
  }

  private static OffsetAndMetadata offset(Position position) {
    return new OffsetAndMetadata(
        position.offset(), Optional.of(position.leaderEpoch()).filter(epoch -> epoch >= 0), "");
  }

  /** The assignor is eager: all partitions go, and then the new ones come. */
  private final class Assignment implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      forget();
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      forget();
      consumer().pause(partitions);
      partitions.forEach(partition -> consumer().seek(partition, 0));
      assigned =
          partitions.stream()
              .map(TopicPartition::partition)
              .collect(Collectors.toUnmodifiableSet());
      joined = true;
    }
  }
}
