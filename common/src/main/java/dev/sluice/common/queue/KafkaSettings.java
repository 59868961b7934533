package dev.sluice.common.queue;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.sluice.common.runtime.SettingError;
import dev.sluice.common.runtime.Settings;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Where Kafka is, and how each kind of client is set up. */
public final class KafkaSettings {
  /** How long a send may take before its outcome is called unknown. */
  public static final Duration SEND_TIMEOUT = Duration.ofSeconds(3);

  static final Duration CALL_TIMEOUT = Duration.ofSeconds(3);

  private static final Pattern BROKER = Pattern.compile("(\\w+://)?[\\w.\\[\\]:%-]+:\\d{1,5}");

  private final Map<String, Object> shared = new HashMap<>();
  private final String namespace;
  private final int partitions;

  public KafkaSettings(Settings settings) {
    namespace = settings.namespace();
    partitions = settings.integer("SLUICE_KAFKA_PARTITIONS", 1, 1024, 16);
    shared.put("reconnect.backoff.max.ms", 500);
    shared.put("retry.backoff.max.ms", 500);
    shared.put("socket.connection.setup.timeout.ms", 2000);
    shared.put("socket.connection.setup.timeout.max.ms", 4000);
    shared.put("enable.metrics.push", false);
    shared.put("metric.reporters", "");
    settings.optional("SLUICE_KAFKA_CONFIG").ifPresent(this::load);
    String bootstrap =
        settings.required("SLUICE_KAFKA_BOOTSTRAP", "a list of brokers, such as kafka:9092");
    List<String> brokers = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(bootstrap);
    if (brokers.isEmpty() || !brokers.stream().allMatch(BROKER.asMatchPredicate())) {
      throw new SettingError("SLUICE_KAFKA_BOOTSTRAP", "must list brokers as host:port,host:port");
    }
    shared.put("bootstrap.servers", brokers);
  }

  private void load(String file) {
    Properties properties = new Properties();
    try (Reader reader = Files.newBufferedReader(Path.of(file))) {
      properties.load(reader);
    } catch (IOException | IllegalArgumentException e) {
      throw new SettingError("SLUICE_KAFKA_CONFIG", "must name a readable properties file");
    }
    shared.putAll(Maps.fromProperties(properties));
  }

  public String namespace() {
    return namespace;
  }

  public int partitions() {
    return partitions;
  }

  public String commands() {
    return namespace + ".commands";
  }

  public String events() {
    return namespace + ".events";
  }

  public String deadLetters() {
    return namespace + ".dead-letters";
  }

  public String group() {
    return namespace + ".workers";
  }

  public Admin admin() {
    int timeout = (int) CALL_TIMEOUT.toMillis();
    return Admin.create(
        with(Map.of("request.timeout.ms", timeout - 1000, "default.api.timeout.ms", timeout)));
  }

  /** A producer whose every send is acknowledged by all in-sync replicas, or fails in time. */
  public Producer<byte[], byte[]> producer(Map<String, Object> tuning) {
    Map<String, Object> config = new HashMap<>();
    config.put("acks", "all");
    config.put("enable.idempotence", true);
    config.put("linger.ms", 0);
    config.put("max.block.ms", 1000);
    config.put("request.timeout.ms", 2000);
    config.put("delivery.timeout.ms", (int) SEND_TIMEOUT.toMillis());
    // A gateway is idle until its sale opens, and must not forget the topic meanwhile.
    config.put("metadata.max.idle.ms", Duration.ofDays(3650).toMillis());
    config.putAll(tuning);
    return new KafkaProducer<>(with(config), new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** A consumer that commits nothing and skips nothing by itself. */
  public Consumer<byte[], byte[]> consumer(Map<String, Object> tuning) {
    Map<String, Object> config = new HashMap<>();
    config.put("enable.auto.commit", false);
    config.put("auto.offset.reset", "none");
    config.put("allow.auto.create.topics", false);
    config.put("request.timeout.ms", 5000);
    config.put("default.api.timeout.ms", 10_000);
    config.putAll(tuning);
    return new KafkaConsumer<>(
        with(config), new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** Sluice's own values win over the user's file: the guarantees rest on them. */
  private Map<String, Object> with(Map<String, Object> own) {
    Map<String, Object> config = new HashMap<>(shared);
    config.putAll(own);
    return config;
  }
}
