package dev.sluice.local;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A PostgreSQL server with one database, whose owner is a superuser with a generated password. */
public final class PostgresServer extends ProgramServer {
  /** The name of both the user and the database. */
  static final String NAME = "sluice";

  /**
   * Commits are durable. Checkpoints are rare, since each makes every page be logged whole again.
   */
  static final List<String> SETTINGS =
      List.of(
          "fsync=on",
          "synchronous_commit=on",
          "shared_buffers=512MB",
          "max_connections=300",
          "max_wal_size=4GB",
          "checkpoint_timeout=15min",
          "random_page_cost=1.1",
          "jit=off",
          "lc_messages=C",
          "timezone=UTC");

  private final Path bin;
  private final String password;
  private final Unprivileged user;
  private final List<String> extraSettings;

  /**
   * A stopped server in the given folder.
   *
   * @param extraSettings settings, such as {@code "max_connections=20"}, that override the defaults
   */
  public PostgresServer(Path dir, String... extraSettings) {
    this(dir, Unprivileged.choose(Disk.folder(dir)), List.of(extraSettings));
  }

  PostgresServer(Path dir, Unprivileged user, List<String> extraSettings) {
    // SIGTERM would wait for every client to leave.
    super("PostgreSQL", dir, "INT");
    this.user = user;
    this.extraSettings = extraSettings;
    bin = Programs.postgres(Disk.read(data.resolve("PG_VERSION")).map(String::strip));
    password = Disk.remember(this.dir.resolve("password"), Secrets::generate);
  }

  /** {@code postgres://user:password@127.0.0.1:port/db}. */
  public String url() {
    return url(password, port());
  }

  /** The URL that reaches this server through the link. */
  public String url(Link link) {
    return url(password, link.port());
  }

  static String url(String password, int port) {
    return "postgres://" + NAME + ":" + password + "@" + Ports.address(port) + "/" + NAME;
  }

  static List<String> arguments(List<String> settings) {
    return settings.stream().flatMap(setting -> Stream.of("-c", setting)).toList();
  }

  @Override
  ProcessBuilder prepare() {
    if (!Files.exists(data)) {
      initialise();
    }
    user.handOver(data);
    removeStaleLock();
    List<String> settings = new ArrayList<>(SETTINGS);
    settings.addAll(
        List.of("listen_addresses=" + Ports.HOST, "port=" + port(), "unix_socket_directories="));
    settings.addAll(extraSettings);
    return command("postgres", data, arguments(settings));
  }

  @Override
  String readyText() {
    return "database system is ready to accept connections";
  }

  /** After SIGKILL, the server's shared memory would stay until the machine reboots. */
  @Override
  void abort(ChildProcess child) {
    child.stop("QUIT");
  }

  /** Works in a draft folder, so that a run that is cut short leaves no half-made database. */
  private void initialise() {
    Path draft = dir.resolve("draft");
    Disk.delete(draft);
    Path passwordFile = Disk.write(Disk.folder(draft).resolve("password"), password);
    Path script = Disk.write(draft.resolve("create.sql"), "CREATE DATABASE " + NAME + "\n");
    user.handOver(draft);
    Path fresh = draft.resolve("data");
    ChildProcess.run(
        "initdb",
        command(
            "initdb",
            fresh,
            List.of(
                "--username=" + NAME,
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C")),
        log());
    ChildProcess.run(
        "CREATE DATABASE",
        command("postgres", fresh, List.of("--single", "-c", "exit_on_error=on", "postgres"))
            .redirectInput(script.toFile()),
        log());
    Disk.io(() -> Files.move(fresh, data));
    Disk.delete(draft);
  }

  /** PostgreSQL takes any process that has the id in its lock file, even a zombie, for a rival. */
  private void removeStaleLock() {
    Path lock = data.resolve("postmaster.pid");
    boolean held =
        Disk.read(lock)
            .flatMap(text -> text.lines().findFirst())
            .filter(pid -> pid.matches("\\d{1,18}"))
            .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
            .filter(Processes::alive)
            .filter(process -> process.info().command().orElse("postgres").contains("postgres"))
            .isPresent();
    if (!held) {
      Disk.delete(lock);
    }
  }

  private ProcessBuilder command(String program, Path dataDir, List<String> arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(
                user.wrap(Processes.concat(List.of(bin.resolve(program).toString()), arguments)))
            .directory(new File("/"));
    builder.environment().put("PGDATA", dataDir.toString());
    // On macOS the server does not start without a valid locale.
    builder.environment().put("LC_ALL", "C");
    return builder;
  }
}
