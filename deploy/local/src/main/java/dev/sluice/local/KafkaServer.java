package dev.sluice.local;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A KRaft broker and controller in a child JVM.
 *
 * <p>A snapshot holds the topics' records and the groups' offsets, but not the cluster's metadata,
 * which Kafka alone syncs to disk. So a restore is what a power cut does: topics keep their ids,
 * leader epochs move on, and each log loses its tail.
 */
public final class KafkaServer extends ProgramServer {
  private final String classPath = Programs.kafkaClassPath();
  private final KafkaQuorum quorum;
  private final int nodeId;
  private final Map<String, String> extraSettings;
  private final int internalPort = Ports.free();
  private final List<Link> links = new CopyOnWriteArrayList<>();
  private @Nullable KafkaSecurity security;

  /** A stopped broker, the only one of its cluster, in the given folder. */
  public KafkaServer(Path dir) {
    this(dir, Map.of());
  }

  /** The same, with broker settings that override the defaults. */
  public KafkaServer(Path dir, Map<String, String> extraSettings) {
    this(dir, KafkaQuorum.of(dir, 1), 1, extraSettings);
  }

  KafkaServer(Path dir, KafkaQuorum quorum, int nodeId, Map<String, String> extraSettings) {
    super("Kafka", dir, "TERM");
    this.quorum = quorum;
    this.nodeId = nodeId;
    this.extraSettings = Map.copyOf(extraSettings);
  }

  /** From its next start, clients need TLS and a password: see {@link #clientConfig}. */
  public KafkaServer withSaslSsl(Certificates certificates) {
    security = new KafkaSecurity(certificates, Secrets.generate());
    return this;
  }

  public String bootstrap() {
    return Ports.address(port());
  }

  /** The properties file that a client needs, if the broker is secured. */
  public Optional<Path> clientConfig() {
    return Optional.ofNullable(security)
        .map(
            secured ->
                Disk.write(
                    dir.resolve("client.properties"),
                    KafkaSettings.text(secured.clientSettings())));
  }

  /**
   * A new link to a listener of its own, which advertises the link's port. A client that bootstraps
   * from {@link Link#address} stays behind that link, and other clients never meet it. A running
   * broker is restarted, so take links before the start. They close with the broker.
   */
  public synchronized Link link() {
    Link link = Link.to(Ports.free());
    links.add(link);
    if (running()) {
      restart();
    }
    return link;
  }

  @Override
  public synchronized void close() {
    super.close();
    links.forEach(Link::close);
  }

  @Override
  ProcessBuilder prepare() {
    String file =
        Disk.write(dir.resolve("server.properties"), KafkaSettings.text(settings())).toString();
    if (!Files.exists(data.resolve("meta.properties"))
        || !Files.exists(dir.resolve("metadata/meta.properties"))) {
      ChildProcess.run(
          "Kafka's storage tool",
          java(
              "-XX:TieredStopAtLevel=1",
              "kafka.tools.StorageTool",
              "format",
              "--ignore-formatted",
              "--cluster-id",
              quorum.clusterId(),
              "--config",
              file),
          log());
    }
    return java("-Xms256m", "-Xmx1g", "kafka.Kafka", file);
  }

  @Override
  String readyText() {
    return "Kafka Server started";
  }

  private record Listener(String name, String protocol, int port, int advertisedPort) {}

  private Map<String, String> settings() {
    String protocol = security == null ? "PLAINTEXT" : "SASL_SSL";
    int controllerPort = quorum.controllerPorts().get(nodeId - 1);
    List<Listener> listeners = new ArrayList<>();
    listeners.add(new Listener("CONTROLLER", "PLAINTEXT", controllerPort, controllerPort));
    listeners.add(new Listener("INTERNAL", "PLAINTEXT", internalPort, internalPort));
    listeners.add(new Listener("CLIENT", protocol, port(), port()));
    links.forEach(
        link ->
            listeners.add(
                new Listener("LINK" + link.port(), protocol, link.targetPort(), link.port())));

    Map<String, String> settings = KafkaSettings.of(nodeId, quorum.controllerPorts().size());
    settings.put("controller.quorum.voters", quorum.voters());
    settings.put("log.dirs", data.toString());
    settings.put("metadata.log.dir", dir.resolve("metadata").toString());
    settings.put("listeners", join(listeners, l -> l.name() + "://" + Ports.address(l.port())));
    settings.put(
        "advertised.listeners",
        join(listeners, l -> l.name() + "://" + Ports.address(l.advertisedPort())));
    settings.put(
        "listener.security.protocol.map", join(listeners, l -> l.name() + ":" + l.protocol()));
    for (Listener listener : listeners) {
      if (security != null && listener.protocol().equals(protocol)) {
        settings.putAll(security.brokerSettings(listener.name()));
      }
    }
    settings.putAll(extraSettings);
    return settings;
  }

  private static String join(List<Listener> listeners, Function<Listener, String> text) {
    return listeners.stream().map(text).collect(Collectors.joining(","));
  }

  private ProcessBuilder java(String... arguments) {
    List<String> jvm =
        List.of(
            Programs.jdk("java"),
            "-cp",
            classPath,
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-XX:+ExitOnOutOfMemoryError",
            "-Djava.awt.headless=true",
            "-Dlog4j.provider=org.apache.logging.log4j.simple.internal.SimpleProvider",
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSSZ",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info");
    ProcessBuilder builder =
        new ProcessBuilder(Processes.concat(jvm, List.of(arguments))).directory(dir.toFile());
    // Options meant for Sluice, such as a collector or a debugger's port, would clash with these.
    builder
        .environment()
        .keySet()
        .removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    return builder;
  }
}
