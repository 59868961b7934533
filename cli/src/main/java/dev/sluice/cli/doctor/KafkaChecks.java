package dev.sluice.cli.doctor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.sluice.cli.terminal.Table;
import dev.sluice.common.queue.KafkaSettings;
import dev.sluice.common.queue.Topics;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Settings;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** The checks of the brokers, the topics and the workers' group. */
final class KafkaChecks {
  private KafkaChecks() {}

  static void run(Settings settings, Findings findings) {
    KafkaSettings kafka = new KafkaSettings(settings);
    try (Topics topics = new Topics(kafka)) {
      Admin admin = topics.admin();
      int brokers = Async.join(admin.describeCluster().nodes()).size();
      findings.prefer(
          "brokers",
          brokers >= 3,
          Integer.toString(brokers),
          "Run three: nothing is sold while Kafka is away.");
      Set<String> missing =
          Sets.difference(
              ImmutableSet.of(kafka.commands(), kafka.events(), kafka.deadLetters()),
              Async.join(admin.listTopics().names()));
      findings.require(
          "topics",
          missing.isEmpty(),
          missing.isEmpty() ? "all there" : "missing: " + String.join(", ", missing),
          "Run `sluice migrate`.");
      if (missing.isEmpty()) {
        topic(admin, kafka.commands(), findings);
        topic(admin, kafka.events(), findings);
        int workers = members(admin, kafka.group());
        findings.prefer(
            "workers",
            workers > 0,
            workers + " in the group",
            "Start `sluice worker`: without one no purchase is decided and no hold expires.");
      }
    }
  }

  private static void topic(Admin admin, String name, Findings findings) {
    List<TopicPartitionInfo> partitions =
        requireNonNull(Async.join(admin.describeTopics(List.of(name)).allTopicNames()).get(name))
            .partitions();
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
    Config config =
        requireNonNull(Async.join(admin.describeConfigs(List.of(resource)).all()).get(resource));
    String topic = name.substring(name.lastIndexOf('.') + 1);
    int replicas = partitions.stream().mapToInt(p -> p.replicas().size()).min().orElse(0);
    int inSync = partitions.stream().mapToInt(p -> p.isr().size()).min().orElse(0);
    int needed = Integer.parseInt(value(config, "min.insync.replicas"));
    findings.prefer(
        topic + " replication",
        replicas >= 3 && needed >= 2 && needed < replicas,
        Table.count(replicas, "replica") + ", min.insync.replicas " + needed,
        "Give " + name + " 3 replicas and min.insync.replicas=2.");
    findings.require(
        topic + " in sync",
        inSync >= needed,
        "at least " + inSync + " on each of " + Table.count(partitions.size(), "partition"),
        "Bring the missing brokers back: writes to " + name + " fail.");
    String cleanup = value(config, "cleanup.policy");
    String unclean = value(config, "unclean.leader.election.enable");
    findings.require(
        topic + " log",
        cleanup.equals("delete") && unclean.equals("false"),
        "cleanup.policy " + cleanup + ", unclean election " + unclean,
        "Set cleanup.policy=delete and unclean.leader.election.enable=false on " + name + ".");
  }

  private static String value(Config config, String name) {
    ConfigEntry entry = config.get(name);
    return entry == null || entry.value() == null ? "0" : entry.value();
  }

  private static int members(Admin admin, String group) {
    try {
      return requireNonNull(
              Async.join(admin.describeConsumerGroups(List.of(group)).all()).get(group))
          .members()
          .size();
    } catch (GroupIdNotFoundException e) {
      return 0;
    }
  }
}
