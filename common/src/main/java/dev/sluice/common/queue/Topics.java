package dev.sluice.common.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sluice.common.model.Position;
import dev.sluice.common.runtime.Async;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Creates the topics and tells how far the commands topic reaches. */
public final class Topics implements AutoCloseable {
  private static final Duration RETENTION = Duration.ofDays(7);

  private final KafkaSettings settings;
  private @Nullable Admin admin;

  public Topics(KafkaSettings settings) {
    this.settings = settings;
  }

  /**
   * The end of one partition.
   *
   * @param leaderEpoch of the partition's leader, or -1
   */
  public record End(String topicId, long offset, int leaderEpoch) {
    /** Whether the log has lost or replaced records that the ledger has read. */
    public boolean contradicts(Position position) {
      return !topicId.equals(position.topicId())
          || offset < position.offset()
          || (leaderEpoch >= 0 && leaderEpoch < position.leaderEpoch());
    }
  }

  /** The commands topic's identity, which changes when it is created again. */
  public record Identity(String id, int partitions) {}

  /** Creates the topics that are missing, and grows the commands topic to at least this size. */
  public Identity ensure(int partitions) {
    int wanted = Math.max(partitions, settings.partitions());
    Set<String> present = Async.join(admin().listTopics().names());
    Map<String, Integer> sizes =
        Map.of(settings.commands(), wanted, settings.events(), wanted, settings.deadLetters(), 1);
    sizes.forEach(
        (name, size) -> {
          if (!present.contains(name)) {
            create(name, size);
          }
        });
    for (int attempt = 0; ; attempt++) {
      try {
        Identity identity = identity();
        if (identity.partitions() >= wanted) {
          return identity;
        }
        Async.join(
            admin()
                .createPartitions(Map.of(settings.commands(), NewPartitions.increaseTo(wanted)))
                .all());
      } catch (UnknownTopicOrPartitionException | InvalidPartitionsException e) {
        // A new topic takes a moment to reach every broker, and a rival may be growing it.
        if (attempt > 100) {
          throw e;
        }
      }
      Async.sleep(Duration.ofMillis(50));
    }
  }

  private void create(String name, int partitions) {
    int replicas = Math.min(3, Async.join(admin().describeCluster().nodes()).size());
    NewTopic topic =
        new NewTopic(name, partitions, (short) replicas)
            .configs(
                Map.of(
                    "min.insync.replicas",
                    replicas == 3 ? "2" : "1",
                    "unclean.leader.election.enable",
                    "false",
                    "cleanup.policy",
                    "delete",
                    "retention.ms",
                    Long.toString(RETENTION.toMillis())));
    try {
      Async.join(
          admin().createTopics(List.of(topic), new CreateTopicsOptions().timeoutMs(30_000)).all());
    } catch (TopicExistsException e) {
      LoggerFactory.getLogger(Topics.class).debug("Another process created {} first", name);
    }
  }

  public Identity identity() {
    TopicDescription topic =
        requireNonNull(
            Async.join(admin().describeTopics(List.of(settings.commands())).allTopicNames())
                .get(settings.commands()));
    return new Identity(topic.topicId().toString(), topic.partitions().size());
  }

  /** The ends of those partitions that answer. It throws only if none does. */
  public Map<Integer, End> ends(Collection<Integer> partitions) {
    ListOffsetsResult result = offsets(partitions, OffsetSpec.latest());
    Map<Integer, ListOffsetsResultInfo> answered = new HashMap<>();
    KafkaException failure = null;
    for (int partition : partitions) {
      try {
        answered.put(partition, Async.join(result.partitionResult(commands(partition))));
      } catch (KafkaException e) {
        failure = e;
      }
    }
    if (failure != null && answered.isEmpty()) {
      throw failure;
    }
    // Read after the offsets, so that a new topic's offsets never come with the old topic's id.
    String id = identity().id();
    return Map.copyOf(
        Maps.transformValues(
            answered, end -> new End(id, end.offset(), end.leaderEpoch().orElse(-1))));
  }

  public long start(int partition) {
    ListOffsetsResult result = offsets(List.of(partition), OffsetSpec.earliest());
    return Async.join(result.partitionResult(commands(partition))).offset();
  }

  /**
   * The client is made on first use, since making it fails while the brokers' names are unknown.
   */
  public synchronized Admin admin() {
    if (admin == null) {
      admin = settings.admin();
    }
    return admin;
  }

  private ListOffsetsResult offsets(Collection<Integer> partitions, OffsetSpec spec) {
    return admin()
        .listOffsets(partitions.stream().collect(Collectors.toMap(this::commands, p -> spec)));
  }

  private TopicPartition commands(int partition) {
    return new TopicPartition(settings.commands(), partition);
  }

  @Override
  public synchronized void close() {
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
  }
}
