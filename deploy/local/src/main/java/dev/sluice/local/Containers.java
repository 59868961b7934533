package dev.sluice.local;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.testcontainers.DockerClientFactory;

/**
 * The Docker back end, for an engine on this machine. Lasting data lives in named volumes, because
 * the images write as users of their own; the data folder holds the id that names them.
 */
final class Containers {
  private static final int REDIS_PORT = 6379;
  private static final int KAFKA_PORT = 9092;
  private static final int POSTGRES_PORT = 5432;
  private static final String KAFKA_DATA = "/var/lib/kafka/data";

  private Containers() {}

  static Backend backend(Path dataDir, boolean temporary) {
    if (!DockerClientFactory.instance().isDockerAvailable()) {
      throw new LocalStackException(
          Backend.SETTING + " is docker, but no Docker engine answers. Start one, or unset it.");
    }
    Path dir = Disk.folder(dataDir.resolve("docker"));
    String prefix = "sluice-" + Disk.remember(dir.resolve("id"), Secrets::generate) + "-";
    String password = Disk.remember(dir.resolve("password"), Secrets::generate);
    Function<ContainerServer.Spec, ContainerServer> server =
        spec -> new ContainerServer(spec, prefix + spec.name(), dir, temporary);

    ContainerServer redis = server.apply(redis());
    ContainerServer kafka = server.apply(kafka(KafkaQuorum.of(dir, 1).clusterId()));
    ContainerServer postgres = server.apply(postgres(password));
    return new Backend(redis, kafka, postgres, PostgresServer.url(password, postgres.port()));
  }

  private static ContainerServer.Spec redis() {
    List<String> command = new ArrayList<>(List.of("redis-server"));
    for (String setting : RedisServer.SETTINGS) {
      String[] pair = setting.split(" ", 2);
      command.addAll(List.of("--" + pair[0], pair[1].replace("\"", "")));
    }
    return new ContainerServer.Spec(
        "redis",
        "redis:7.4",
        REDIS_PORT,
        "/data",
        "Ready to accept connections",
        (container, hostPort) -> container.setCommand(command.toArray(String[]::new)));
  }

  private static ContainerServer.Spec kafka(String clusterId) {
    return new ContainerServer.Spec(
        "kafka",
        "apache/kafka:4.4.0",
        KAFKA_PORT,
        KAFKA_DATA,
        "Kafka Server started",
        (container, hostPort) -> {
          Map<String, String> settings = KafkaSettings.of(1, 1);
          settings.put("log.dirs", KAFKA_DATA);
          settings.put("controller.quorum.voters", "1@localhost:9094");
          settings.put(
              "listeners",
              "CLIENT://:" + KAFKA_PORT + ",INTERNAL://localhost:9093,CONTROLLER://localhost:9094");
          settings.put(
              "advertised.listeners",
              "CLIENT://" + Ports.address(hostPort) + ",INTERNAL://localhost:9093");
          settings.put(
              "listener.security.protocol.map",
              "CLIENT:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT");
          settings.forEach(
              (key, value) ->
                  container.addEnv(
                      "KAFKA_" + key.toUpperCase(Locale.ROOT).replace('.', '_'), value));
          container.addEnv("CLUSTER_ID", clusterId);
        });
  }

  private static ContainerServer.Spec postgres(String password) {
    List<String> command =
        Processes.concat(List.of("postgres"), PostgresServer.arguments(PostgresServer.SETTINGS));
    return new ContainerServer.Spec(
        "postgres",
        "postgres:17",
        POSTGRES_PORT,
        "/var/lib/postgresql/data",
        // On new data the image first runs a server that is ready too, but has no TCP port.
        "listening on IPv4.*ready to accept connections",
        (container, hostPort) -> {
          container.addEnv("POSTGRES_USER", PostgresServer.NAME);
          container.addEnv("POSTGRES_DB", PostgresServer.NAME);
          container.addEnv("POSTGRES_PASSWORD", password);
          container.addEnv("POSTGRES_INITDB_ARGS", "--encoding=UTF8 --locale=C");
          container.setCommand(command.toArray(String[]::new));
        });
  }
}
