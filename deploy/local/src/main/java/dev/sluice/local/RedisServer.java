package dev.sluice.local;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/** One Redis or Valkey process. It saves its data on a clean stop and at no other time. */
public final class RedisServer extends ProgramServer {
  static final List<String> SETTINGS =
      List.of(
          "maxmemory-policy noeviction", "appendonly no", "save \"\"", "shutdown-on-sigterm save");

  /** By default a primary waits five seconds for more replicas before it serves the first. */
  static final String PROMPT_SYNC = "repl-diskless-sync-delay 0";

  private final Path program = Programs.redis();
  private final List<String> extraConfig;
  private boolean sentinel;
  private boolean configured;
  private @Nullable String password;
  private @Nullable Certificates tls;

  /**
   * A stopped server in the given folder.
   *
   * @param extraConfig lines of redis.conf, such as {@code "maxmemory 8mb"}, that override the
   *     defaults
   */
  public RedisServer(Path dir, String... extraConfig) {
    super("Redis", dir, "TERM");
    this.extraConfig = List.of(extraConfig);
  }

  static RedisServer sentinel(Path dir, String... config) {
    RedisServer server = new RedisServer(dir, config);
    server.sentinel = true;
    return server;
  }

  /** From its next start, the server demands a generated password, which {@link #url} carries. */
  public RedisServer withPassword() {
    password = Secrets.generate();
    configured = false;
    return this;
  }

  /** From its next start, the server speaks only TLS. */
  public RedisServer withTls(Certificates certificates) {
    tls = certificates;
    configured = false;
    return this;
  }

  public String url() {
    return url(port());
  }

  /** The URL that reaches this server through the link. */
  public String url(Link link) {
    return url(link.port());
  }

  private String url(int port) {
    return (tls == null ? "redis://" : "rediss://")
        + (password == null ? "" : ":" + password + "@")
        + Ports.address(port);
  }

  /**
   * Sends one command on a new connection, and returns the reply as text: an array has a line for
   * each element, and nil is empty.
   *
   * @throws LocalStackException on an error reply, or on none within 5 s
   */
  public String command(String... words) {
    try (RedisConnection connection =
        new RedisConnection(
            tls == null ? SocketFactory.getDefault() : tls.socketFactory(), port())) {
      if (password != null) {
        connection.send("AUTH", password);
      }
      return connection.send(words);
    } catch (IOException e) {
      throw new LocalStackException(
          "Redis on port " + port() + " did not answer " + words[0] + ": " + e, e);
    }
  }

  /** Whether this is a replica that is connected to its primary and has loaded its data. */
  public boolean replicating() {
    try {
      return command("INFO", "replication").contains("master_link_status:up");
    } catch (LocalStackException e) {
      // Sentinel drops a node's clients when it gives the node another role.
      return false;
    }
  }

  /**
   * Makes this replica miss every write until {@link #resumeReplication}, while it looks healthy
   * otherwise. Pausing it would not do: the writes would wait in its socket. Sentinels stop
   * considering it for promotion after about ten seconds.
   */
  public void stallReplication() {
    command("CONFIG", "SET", "masterauth", "stalled");
    command("CLIENT", "KILL", "TYPE", "master");
  }

  /** Lets this node follow a primary again. Call it also on a stalled replica that was promoted. */
  public void resumeReplication() {
    command("CONFIG", "SET", "masterauth", "");
    // Sentinel may have saved the wrong password along with the node's new role.
    command("CONFIG", "REWRITE");
  }

  @Override
  ProcessBuilder prepare() {
    Path file = dir.resolve("redis.conf");
    // Sentinel keeps each node's role in this file, and a restart must not undo a failover.
    if (!configured) {
      Disk.write(file, String.join("\n", config()) + "\n");
      configured = true;
    }
    List<String> command = List.of(program.toString(), file.toString());
    return new ProcessBuilder(sentinel ? Processes.concat(command, List.of("--sentinel")) : command)
        .directory(Disk.folder(data).toFile());
  }

  @Override
  String readyText() {
    return sentinel ? "+monitor" : "Ready to accept connections";
  }

  private List<String> config() {
    List<String> lines = new ArrayList<>(sentinel ? List.of() : SETTINGS);
    lines.add("bind " + Ports.HOST);
    if (tls == null) {
      lines.add("port " + port());
    } else {
      lines.add("port 0");
      lines.add("tls-port " + port());
      lines.add("tls-cert-file \"" + tls.certificate() + "\"");
      lines.add("tls-key-file \"" + tls.privateKey() + "\"");
      lines.add("tls-auth-clients no");
    }
    if (password != null) {
      lines.add("requirepass " + password);
    }
    lines.addAll(extraConfig);
    return lines;
  }
}
