package dev.sluice.local;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the nodes of one Kafka cluster must agree on before any of them starts. Node ids count from
 * 1.
 */
record KafkaQuorum(String clusterId, List<Integer> controllerPorts) {
  static KafkaQuorum of(Path dir, int size) {
    return new KafkaQuorum(
        Disk.remember(Disk.folder(dir).resolve("cluster-id"), KafkaQuorum::newClusterId),
        Stream.generate(Ports::free).limit(size).toList());
  }

  String voters() {
    return IntStream.range(0, controllerPorts.size())
        .mapToObj(i -> (i + 1) + "@" + Ports.address(controllerPorts.get(i)))
        .collect(Collectors.joining(","));
  }

  /** Sixteen bytes in base 64, as Kafka's own ids are. */
  private static String newClusterId() {
    return Secrets.generate().substring(0, 21) + "A";
  }
}
