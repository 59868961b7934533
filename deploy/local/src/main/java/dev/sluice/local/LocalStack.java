package dev.sluice.local;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/**
 * A real Redis, Kafka broker and PostgreSQL on loopback ports. They are installed programs, or
 * containers when {@code SLUICE_LOCAL_BACKEND} is {@code docker}.
 *
 * <p>Ctrl-C does not reach the servers, and {@link #start} adds no shutdown hook. So the caller's
 * own hook can stop whatever uses them and then call {@link #close}. If the JVM ends without that,
 * they shut down right after it.
 */
public final class LocalStack implements AutoCloseable {
  private final Path dir;
  private final boolean temporary;
  private final FolderLock lock;
  private final Backend backend;
  private final Thread exitHook;
  private boolean closed;

  private LocalStack(Path dir, boolean temporary) {
    this.dir = dir;
    this.temporary = temporary;
    lock = FolderLock.acquire(dir);
    try {
      backend = Backend.named(System.getenv().getOrDefault(Backend.SETTING, ""), dir, temporary);
    } catch (RuntimeException e) {
      lock.close();
      if (temporary) {
        Disk.delete(dir);
      }
      throw e;
    }
    exitHook = new Thread(this::close, "local-stack-exit");
  }

  /**
   * Starts the servers on the data in the folder, on the ports they had last time where those are
   * free.
   *
   * @throws LocalStackException if the folder is in use, a program is missing or a server fails
   */
  public static LocalStack start(Path dataDir) {
    return new LocalStack(Disk.folder(dataDir), false).startServers();
  }

  /** Starts empty servers. They and their data go on {@link #close}, or when the JVM exits. */
  public static LocalStack temporary() {
    Path dir = Disk.io(() -> Files.createTempDirectory("sluice-"));
    // PostgreSQL may run as another user, who must be able to pass through.
    Disk.io(() -> Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwx--x--x")));
    LocalStack stack = new LocalStack(Disk.folder(dir), true);
    Runtime.getRuntime().addShutdownHook(stack.exitHook);
    return stack.startServers();
  }

  private LocalStack startServers() {
    // A failure leaves even a temporary folder in place, because the error points to a log in it.
    SideBySide.orUndo(
        () -> SideBySide.each(backend.servers(), Server::start), () -> shutDown(false));
    return this;
  }

  public String redisUrl() {
    return "redis://" + Ports.address(redis().port());
  }

  public String kafkaBootstrap() {
    return Ports.address(kafka().port());
  }

  /** {@code postgres://user:password@127.0.0.1:port/db}. The user may create more databases. */
  public String databaseUrl() {
    return backend.databaseUrl();
  }

  /** The settings that point Sluice at these servers. */
  public Map<String, String> environment() {
    return Map.of(
        "SLUICE_REDIS_URL",
        redisUrl(),
        "SLUICE_KAFKA_BOOTSTRAP",
        kafkaBootstrap(),
        "SLUICE_DATABASE_URL",
        databaseUrl());
  }

  public Server redis() {
    return backend.redis();
  }

  public Server kafka() {
    return backend.kafka();
  }

  public Server postgres() {
    return backend.postgres();
  }

  /** Redis with its commands and snapshots. Not on the Docker back end. */
  public RedisServer redisServer() {
    return program(redis(), RedisServer.class);
  }

  /** Kafka with its links and snapshots. Not on the Docker back end. */
  public KafkaServer kafkaServer() {
    return program(kafka(), KafkaServer.class);
  }

  /** PostgreSQL with its snapshots. Not on the Docker back end. */
  public PostgresServer postgresServer() {
    return program(postgres(), PostgresServer.class);
  }

  /** The folder that holds each server's data and log. */
  public Path dataDir() {
    return dir;
  }

  /**
   * Stops every server, paused ones too. Safe to call twice, from any thread or a shutdown hook.
   */
  @Override
  public void close() {
    shutDown(temporary);
  }

  private synchronized void shutDown(boolean deleteData) {
    if (closed) {
      return;
    }
    closed = true;
    try (lock) {
      SideBySide.<OwnedServer>each(
          backend.servers(), temporary ? OwnedServer::discard : OwnedServer::close);
    }
    if (deleteData) {
      Disk.delete(dir);
    }
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException expected) {
      // The JVM is already exiting, and the hook will find the stack closed.
    }
  }

  private static <T extends ProgramServer> T program(Server server, Class<T> type) {
    if (!type.isInstance(server)) {
      throw new LocalStackException("This needs " + Backend.SETTING + "=programs");
    }
    return type.cast(server);
  }
}
