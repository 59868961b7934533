package dev.sluice.cli.faults;

import dev.sluice.common.runtime.Resources;
import dev.sluice.local.Certificates;
import dev.sluice.local.KafkaCluster;
import dev.sluice.local.KafkaServer;
import dev.sluice.local.Link;
import dev.sluice.local.PostgresServer;
import dev.sluice.local.ProgramServer;
import dev.sluice.local.RedisCluster;
import dev.sluice.local.RedisSentinels;
import dev.sluice.local.RedisServer;
import dev.sluice.local.Server;
import dev.sluice.local.SharedStack;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The stores of one rig. Sentinel and Cluster borrow the shared Kafka and PostgreSQL. */
final class Servers implements AutoCloseable {
  private final Resources resources = new Resources();
  private final Topology topology;
  private final Path dir;
  private final Map<List<Part>, Link> links = new HashMap<>();
  private final Map<String, String> environment = new HashMap<>();
  private RedisServer redis;
  private RedisSentinels sentinels;
  private RedisCluster cluster;
  private KafkaServer kafka;
  private KafkaCluster brokers;
  private final PostgresServer postgres;

  /** Single servers are left stopped. */
  Servers(Topology topology, Path dir) {
    this.topology = topology;
    this.dir = dir;
    boolean borrows = topology == Topology.SENTINEL || topology == Topology.CLUSTER;
    postgres =
        borrows
            ? SharedStack.get().postgresServer()
            : own(new PostgresServer(dir.resolve("postgres"), "max_wal_size=512MB"));
    if (borrows) {
      kafka = SharedStack.get().kafkaServer();
    } else {
      redis = own(new RedisServer(dir.resolve("redis")));
    }
    switch (topology) {
      case SENTINEL -> sentinels = resources.add(RedisSentinels.start(dir.resolve("redis")));
      case CLUSTER -> cluster = resources.add(RedisCluster.startWithReplicas(dir.resolve("redis")));
      case THREE_BROKERS -> brokers = resources.add(KafkaCluster.start(dir.resolve("kafka")));
      case SINGLE -> link();
      case SECURE -> secure();
    }
    environment.put(
        "SLUICE_REDIS_URL",
        redis != null ? redis.url() : cluster != null ? cluster.url() : sentinels.url());
    environment.put(
        "SLUICE_KAFKA_BOOTSTRAP", kafka != null ? kafka.bootstrap() : brokers.bootstrap());
    environment.put("SLUICE_DATABASE_URL", postgres.url());
  }

  private <T extends ProgramServer> T own(T server) {
    resources.onClose(server::discard);
    return server;
  }

  /** With the broker's own time on each record, a checker can tell when Kafka took a confirm. */
  private KafkaServer broker() {
    return own(
        new KafkaServer(
            dir.resolve("kafka"), Map.of("log.message.timestamp.type", "LogAppendTime")));
  }

  private void link() {
    kafka = broker();
    for (Part role : Part.ROLES) {
      for (Part store : role.stores()) {
        links.put(
            List.of(role, store),
            store == Part.KAFKA
                ? kafka.link()
                : resources.add(Link.to(store == Part.REDIS ? redis.port() : postgres.port())));
      }
    }
  }

  private void secure() {
    Certificates certificates = Certificates.create(dir.resolve("tls"));
    redis.withPassword().withTls(certificates);
    kafka = broker().withSaslSsl(certificates);
    environment.put("SLUICE_REDIS_CA", certificates.certificate().toString());
    environment.put("SLUICE_KAFKA_CONFIG", kafka.clientConfig().orElseThrow().toString());
  }

  void start() {
    Waiting.sideBySide(
        Stream.<Server>of(redis, kafka, postgres)
            .filter(Objects::nonNull)
            .map(server -> server::start));
  }

  /** The settings that reach the stores directly. */
  Map<String, String> environment() {
    return Map.copyOf(environment);
  }

  /** The settings that lead a role through its links, where it has any. */
  Map<String, String> detours(Part role, int number) {
    Map<String, String> detours = new HashMap<>();
    if (topology == Topology.SINGLE) {
      detours.put("SLUICE_REDIS_URL", redis.url(link(role, Part.REDIS)));
      detours.put("SLUICE_KAFKA_BOOTSTRAP", link(role, Part.KAFKA).address());
      if (role != Part.GATEWAY) {
        // A link sees only a COMMIT that is prepared anew each time. Other workers run as usual.
        detours.put(
            "SLUICE_DATABASE_URL",
            postgres.url(link(role, Part.POSTGRES))
                + (role == Part.WORKER && number == 1 ? "?prepareThreshold=0" : ""));
      }
    }
    return detours;
  }

  Link link(Part role, Part store) {
    return links.get(List.of(role, store));
  }

  /** The Redis that has the key now. */
  RedisServer redis(String key) {
    return redis != null ? redis : cluster != null ? cluster.owner(key) : sentinels.primary();
  }

  RedisSentinels sentinels() {
    return sentinels;
  }

  RedisCluster cluster() {
    return cluster;
  }

  KafkaServer kafka() {
    return kafka;
  }

  KafkaCluster brokers() {
    return brokers;
  }

  PostgresServer postgres() {
    return postgres;
  }

  @Override
  public void close() {
    resources.close();
  }
}
