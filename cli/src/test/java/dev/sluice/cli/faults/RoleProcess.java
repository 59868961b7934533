package dev.sluice.cli.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.local.ChildProcess;
import dev.sluice.local.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A role in a JVM of its own, which comes back on the same ports. */
final class RoleProcess implements AutoCloseable {
  private final String name;
  private final ProcessBuilder command;
  private final Path log;
  private final URI api = URI.create("http://127.0.0.1:" + Ports.free());
  private final URI ops = URI.create("http://127.0.0.1:" + Ports.free());
  private volatile ChildProcess process;

  RoleProcess(
      String role,
      String name,
      List<String> jvmOptions,
      Map<String, String> environment,
      Path logs) {
    this.name = name;
    log = logs.resolve(name + ".log");
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(
        List.of("-Xmx512m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:+ExitOnOutOfMemoryError"));
    words.addAll(jvmOptions);
    words.addAll(
        List.of("-cp", System.getProperty("java.class.path"), "dev.sluice.cli.Main", role));
    command = new ProcessBuilder(words);
    command.environment().keySet().removeIf(setting -> setting.startsWith("SLUICE_"));
    command.environment().putAll(environment);
    command
        .environment()
        .put(
            role.equals("admin") ? "SLUICE_ADMIN_LISTEN" : "SLUICE_GATEWAY_LISTEN",
            api.getAuthority());
    command.environment().put("SLUICE_OPS_LISTEN", ops.getAuthority());
  }

  /** Does not wait for it to be ready. */
  void start() {
    process = ChildProcess.start(name, command, log);
  }

  /** Whether a live process died of SIGKILL. */
  boolean kill() {
    process.kill();
    return process.awaitExit(Duration.ofSeconds(10)) == 128 + 9;
  }

  /** SIGTERM. Returns the exit status. */
  int stop() {
    process.stop();
    return process.awaitExit(Duration.ofSeconds(10));
  }

  void freeze() {
    process.pause();
  }

  void thaw() {
    process.resume();
  }

  boolean running() {
    return process != null && process.running();
  }

  boolean healthy() {
    return fetch("/healthz").isPresent();
  }

  boolean ready() {
    return fetch("/readyz").isPresent();
  }

  void awaitReady() {
    process.awaitReady(this::ready, Duration.ofSeconds(90));
  }

  /** The sum over a metric's labels, or 0 if the process does not answer. */
  long metric(String metric) {
    return (long)
        Pattern.compile("(?m)^sluice_" + Pattern.quote(metric) + "(?:\\{.*})? (\\S+)$")
            .matcher(fetch("/metrics").orElse(""))
            .results()
            .mapToDouble(line -> Double.parseDouble(line.group(1)))
            .sum();
  }

  /** Where its gateway or admin listens. */
  URI api() {
    return api;
  }

  private Optional<String> fetch(String path) {
    try {
      URLConnection connection = ops.resolve(path).toURL().openConnection();
      connection.setConnectTimeout(1000);
      connection.setReadTimeout(1000);
      try (InputStream body = connection.getInputStream()) {
        return Optional.of(new String(body.readAllBytes(), UTF_8));
      }
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    if (process != null) {
      process.kill();
    }
  }

  @Override
  public String toString() {
    return name + " (" + log + ")";
  }
}
