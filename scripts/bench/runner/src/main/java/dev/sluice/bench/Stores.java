package dev.sluice.bench;

import dev.sluice.local.LocalStack;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The Redis, Kafka and PostgreSQL that the contenders use in turn. */
final class Stores implements AutoCloseable {
  final LocalStack stack = LocalStack.temporary();

  private final URI url = URI.create(stack.databaseUrl());
  private final String[] login = url.getUserInfo().split(":", 2);
  private final String jdbcUrl =
      "jdbc:postgresql://" + url.getHost() + ":" + url.getPort() + url.getPath();
  private final SingleConnectionDataSource connection =
      new SingleConnectionDataSource(jdbcUrl, login[0], login[1], true);
  private final Admin kafka = Admin.create(Map.of("bootstrap.servers", stack.kafkaBootstrap()));

  final JdbcClient database = JdbcClient.create(connection);

  private int turns;

  /** A namespace for a contender. */
  String nextTurn() {
    return "turn" + ++turns;
  }

  /** Removes what the contenders have left. Only the newest of them may be a Sluice. */
  void empty() throws Exception {
    database.sql("DROP SCHEMA IF EXISTS baseline, turn" + turns + " CASCADE").update();
    database.sql("CHECKPOINT").update();
    flushRedis();
    kafka.deleteTopics(kafka.listTopics().names().get()).all().get();
  }

  void flushRedis() throws Exception {
    stack.redisServer().command("FLUSHALL", "ASYNC");
    Clock.until(
        "Redis has freed its memory", () -> redisInfo("lazyfree_pending_objects").equals("0"));
  }

  Map<String, String> springEnvironment() {
    return Map.of(
        "SPRING_DATA_REDIS_URL",
        stack.redisUrl(),
        "SPRING_KAFKA_BOOTSTRAP_SERVERS",
        stack.kafkaBootstrap(),
        "SPRING_DATASOURCE_URL",
        jdbcUrl,
        "SPRING_DATASOURCE_USERNAME",
        login[0],
        "SPRING_DATASOURCE_PASSWORD",
        login[1]);
  }

  Map<String, Double> cpuSeconds() {
    return Map.of(
        Round.REDIS, Cpu.tree(stack.redisServer().handle()),
        Round.KAFKA, Cpu.tree(stack.kafkaServer().handle()),
        Round.POSTGRES, Cpu.tree(stack.postgresServer().handle()));
  }

  /** Running totals of what the stores hold and have done. */
  Map<String, Double> counters() throws IOException {
    Properties redis = redisInfo();
    ToDoubleFunction<String> number = name -> Double.parseDouble(redis.getProperty(name));
    return Map.of(
        Round.REDIS_MEMORY, number.applyAsDouble("used_memory"),
        Round.REDIS_TRAFFIC,
            number.applyAsDouble("total_net_input_bytes")
                + number.applyAsDouble("total_net_output_bytes"),
        Round.REDIS_COMMANDS, number.applyAsDouble("total_commands_processed"),
        Round.WAL,
            database
                .sql("SELECT pg_current_wal_insert_lsn() - '0/0'")
                .query(Double.class)
                .single());
  }

  /** How many records the topic has ever taken. */
  long records(String topic) throws Exception {
    Map<TopicPartition, OffsetSpec> ends =
        kafka.describeTopics(List.of(topic)).allTopicNames().get().get(topic).partitions().stream()
            .collect(
                Collectors.toMap(
                    partition -> new TopicPartition(topic, partition.partition()),
                    partition -> OffsetSpec.latest()));
    return kafka.listOffsets(ends).all().get().values().stream()
        .mapToLong(end -> end.offset())
        .sum();
  }

  String versions() throws IOException {
    return "Redis "
        + redisInfo("redis_version")
        + ", PostgreSQL "
        + database
            .sql("SELECT split_part(current_setting('server_version'), ' ', 1)")
            .query(String.class)
            .single();
  }

  private String redisInfo(String name) throws IOException {
    return redisInfo().getProperty(name);
  }

  private Properties redisInfo() throws IOException {
    Properties info = new Properties();
    info.load(new StringReader(stack.redisServer().command("INFO")));
    return info;
  }

  @Override
  public void close() {
    try (stack;
        kafka) {
      connection.close();
    }
  }
}
