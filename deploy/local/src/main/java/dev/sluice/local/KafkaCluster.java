package dev.sluice.local;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Three Kafka brokers, each also a controller, so that any one of them may be lost. */
public final class KafkaCluster implements AutoCloseable {
  private static final int SIZE = 3;

  private final List<KafkaServer> brokers;

  private KafkaCluster(Path dir) {
    KafkaQuorum quorum = KafkaQuorum.of(dir, SIZE);
    brokers =
        IntStream.rangeClosed(1, SIZE)
            .mapToObj(id -> new KafkaServer(dir.resolve("broker-" + id), quorum, id, Map.of()))
            .toList();
  }

  /** Starts the brokers side by side, since none is ready without a second. */
  public static KafkaCluster start(Path dir) {
    KafkaCluster cluster = new KafkaCluster(dir);
    SideBySide.orUndo(
        () -> SideBySide.<KafkaServer>each(cluster.brokers, Server::start), cluster::close);
    return cluster;
  }

  public String bootstrap() {
    return brokers.stream().map(KafkaServer::bootstrap).collect(Collectors.joining(","));
  }

  public List<KafkaServer> brokers() {
    return brokers;
  }

  /** The broker with the given Kafka node id: 1, 2 or 3. */
  public KafkaServer broker(int nodeId) {
    return brokers.get(nodeId - 1);
  }

  /** Kills the brokers. In a clean stop the last would wait minutes for a quorum that is gone. */
  @Override
  public void close() {
    SideBySide.<KafkaServer>each(brokers, KafkaServer::discard);
  }
}
