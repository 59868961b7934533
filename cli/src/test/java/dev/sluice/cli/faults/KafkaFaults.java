package dev.sluice.cli.faults;

import dev.sluice.cli.rehearse.check.Loss;
import dev.sluice.common.queue.Topics;
import dev.sluice.common.runtime.Async;
import dev.sluice.local.KafkaServer;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartitionInfo;

/** What can happen to Kafka and its logs. */
final class KafkaFaults {
  private KafkaFaults() {}

  static List<Fault> all() {
    return List.of(
        Fault.of("Kafka restarted", scene -> restart(scene, KafkaServer::stop), Part.KAFKA),
        Fault.of(
                "Kafka restarted, with TLS and SASL",
                scene -> restart(scene, KafkaServer::stop),
                Part.KAFKA)
            .in(Topology.SECURE),
        Fault.of("Kafka killed", scene -> restart(scene, KafkaServer::kill), Part.KAFKA),
        Fault.of(
            "Kafka frozen",
            scene ->
                scene.freeze(
                    scene.servers().kafka(), scene.ample().crowd().tally()::inconclusivePurchases),
            Part.KAFKA),
        Fault.of("Kafka: one of three brokers killed", KafkaFaults::killLeader, Part.KAFKA)
            .in(Topology.THREE_BROKERS),
        Fault.of("Kafka: the log's tail lost", KafkaFaults::loseTail, Part.KAFKA)
            .losing(Loss.KAFKA_RECORDS),
        Fault.of(
                "Kafka: a tail lost that no worker had read",
                scene -> unread(scene, KafkaFaults::loseTail),
                Part.KAFKA,
                Part.WORKER)
            .losing(Loss.KAFKA_RECORDS),
        Fault.of(
                "Kafka: the topic recreated",
                scene -> unread(scene, KafkaFaults::recreate),
                Part.KAFKA,
                Part.WORKER)
            .losing(Loss.KAFKA_RECORDS));
  }

  private static boolean restart(Scene scene, Consumer<KafkaServer> end) {
    KafkaServer kafka = scene.servers().kafka();
    end.accept(kafka);
    boolean gone = !kafka.running();
    kafka.start();
    return gone;
  }

  private static boolean killLeader(Scene scene) {
    Waiting.until(
        "every replica is in sync",
        () ->
            partitions(scene).stream().filter(partition -> partition.isr().size() == 3).count()
                == Rig.PARTITIONS);
    int leader = scene.pick(partitions(scene)).leader().id();
    KafkaServer broker = scene.servers().brokers().broker(leader);
    broker.kill();
    boolean replaced =
        Waiting.within(
            30,
            () ->
                partitions(scene).stream()
                        .filter(
                            partition ->
                                partition.leader() != null && partition.leader().id() != leader)
                        .count()
                    == Rig.PARTITIONS);
    broker.start();
    return replaced;
  }

  /** The commands topic's partitions, or none while no broker tells. */
  private static List<TopicPartitionInfo> partitions(Scene scene) {
    String topic = topic(scene);
    try {
      return Async.join(admin(scene).describeTopics(List.of(topic)).allTopicNames())
          .get(topic)
          .partitions();
    } catch (KafkaException e) {
      return List.of();
    }
  }

  /** A power cut: what the broker wrote in its last moments never reached the disk. */
  private static boolean loseTail(Scene scene) {
    KafkaServer kafka = scene.servers().kafka();
    Map<File, Long> synced = new HashMap<>();
    for (int partition = 0; partition < Rig.PARTITIONS; partition++) {
      File folder =
          kafka.log().resolveSibling("data").resolve(topic(scene) + "-" + partition).toFile();
      for (File segment : folder.listFiles(file -> file.getName().endsWith(".log"))) {
        synced.put(segment, segment.length());
      }
    }
    if (!scene.sells()) {
      return false;
    }
    kafka.kill();
    boolean lost =
        synced.entrySet().stream()
            .anyMatch(segment -> segment.getKey().length() > segment.getValue());
    synced.forEach(KafkaFaults::truncate);
    kafka.start();
    return lost;
  }

  private static void truncate(File file, long size) {
    try (FileChannel channel = FileChannel.open(file.toPath(), StandardOpenOption.WRITE)) {
      channel.truncate(size);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean recreate(Scene scene) {
    Topics topics = scene.rig().venue().stores().topics();
    String before = topics.identity().id();
    if (!scene.sells()) {
      return false;
    }
    Async.join(admin(scene).deleteTopics(List.of(topic(scene))).all());
    Waiting.until(
        "the topic is gone, or back",
        () -> partitions(scene).isEmpty() || !topics.identity().id().equals(before));
    return !topics.ensure(Rig.PARTITIONS).id().equals(before);
  }

  /** Keeps the workers from reading what is about to be lost. */
  private static boolean unread(Scene scene, Predicate<Scene> lose) {
    List<RoleProcess> workers = scene.rig().processes(Part.WORKER);
    workers.forEach(RoleProcess::freeze);
    try {
      // The fetch that each has under way still brings it the first records.
      return scene.sells() && lose.test(scene);
    } finally {
      workers.forEach(RoleProcess::thaw);
    }
  }

  private static Admin admin(Scene scene) {
    return scene.rig().venue().stores().topics().admin();
  }

  private static String topic(Scene scene) {
    return scene.rig().namespace() + ".commands";
  }
}
