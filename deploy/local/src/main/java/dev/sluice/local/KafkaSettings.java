package dev.sluice.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Broker settings for a small machine: few threads, and quick to notice a member come or go. */
final class KafkaSettings {
  private KafkaSettings() {}

  /** Everything but addresses and folders, for a node in a cluster of the given size. */
  static Map<String, String> of(int nodeId, int brokers) {
    String inSync = Integer.toString(brokers / 2 + 1);
    Map<String, String> settings = new TreeMap<>();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", Integer.toString(nodeId));
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("inter.broker.listener.name", "INTERNAL");
    settings.put("auto.create.topics.enable", "false");
    settings.put("offsets.topic.num.partitions", "2");
    settings.put("offsets.topic.replication.factor", Integer.toString(brokers));
    settings.put("transaction.state.log.num.partitions", "2");
    settings.put("transaction.state.log.replication.factor", Integer.toString(brokers));
    settings.put("transaction.state.log.min.isr", inSync);
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("group.min.session.timeout.ms", "500");
    settings.put("group.consumer.min.session.timeout.ms", "500");
    settings.put("group.consumer.session.timeout.ms", "10000");
    settings.put("group.consumer.min.heartbeat.interval.ms", "100");
    settings.put("group.consumer.heartbeat.interval.ms", "500");
    // A killed broker cannot come back, nor its partitions move, until its session has run out.
    settings.put("broker.session.timeout.ms", "4000");
    settings.put("broker.heartbeat.interval.ms", "500");
    settings.put("num.network.threads", "2");
    settings.put("num.io.threads", "2");
    settings.put("background.threads", "2");
    settings.put("group.coordinator.threads", "1");
    // Both are allocated in full up front: 128 MB of heap, and 20 MB of files for each partition.
    settings.put("log.cleaner.dedupe.buffer.size", "8388608");
    settings.put("log.index.size.max.bytes", "1048576");
    return settings;
  }

  /** The text of a properties file. Its readers take it as ISO 8859-1, so all else is escaped. */
  static String text(Map<String, String> settings) {
    Properties properties = new Properties();
    properties.putAll(settings);
    return Disk.io(
        () -> {
          ByteArrayOutputStream out = new ByteArrayOutputStream();
          properties.store(out, null);
          return out.toString(ISO_8859_1);
        });
  }
}
