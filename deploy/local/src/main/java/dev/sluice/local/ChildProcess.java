package dev.sluice.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * A process that can be crashed, frozen and stopped together with its descendants.
 *
 * <p>It runs in a session of its own, so Ctrl-C reaches only this JVM, which can then stop things
 * in the right order. It does not outlive this JVM, even after {@code kill -9}.
 */
public final class ChildProcess implements AutoCloseable {
  /** Reads a pipe that only this JVM holds open, so the read returns when the JVM is gone. */
  private static final String WATCHDOG =
      """
      read -r _
      kill -s CONT "$1" $(pgrep -P "$1" || cat "/proc/$1/task/$1/children")
      kill -s "$2" "$1"
      waited=0
      while sleep 1 && kill -s 0 "$1"; do
        waited=$((waited + 1))
        if [ "$waited" -ge 30 ]; then kill -s KILL "$1"; exit; fi
      done
      """;

  private static final int LINES_IN_ERROR = 15;

  private final String name;
  private final Path log;
  private final long logStart;
  private final String stopSignal;
  private final Process process;
  private final CompletableFuture<?> ended;

  private ChildProcess(String name, ProcessBuilder command, Path log, String stopSignal)
      throws IOException {
    this.name = name;
    this.log = log.toAbsolutePath();
    this.stopSignal = stopSignal;
    Files.createDirectories(this.log.getParent());
    logStart = Files.exists(log) ? Files.size(log) : 0;
    ProcessBuilder builder =
        new ProcessBuilder(Processes.detached(command.command()))
            .directory(command.directory())
            .redirectInput(command.redirectInput())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().clear();
    builder.environment().putAll(command.environment());
    process = builder.start();
    Process watchdog;
    try {
      watchdog =
          new ProcessBuilder(
                  Processes.detached(
                      List.of(
                          "/bin/sh",
                          "-c",
                          WATCHDOG,
                          "sluice-watchdog",
                          Long.toString(process.pid()),
                          stopSignal)))
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      process.destroyForcibly();
      throw e;
    }
    // The watchdog must go as soon as its process does: the id may be given to another.
    ended = process.onExit().thenCompose(gone -> watchdog.destroyForcibly().onExit());
  }

  /**
   * Starts the builder's command, in its directory and environment.
   *
   * @param name what error messages call the process
   * @param log the file to which its output and errors are appended
   */
  public static ChildProcess start(String name, ProcessBuilder command, Path log) {
    return start(name, command, log, "TERM");
  }

  static ChildProcess start(String name, ProcessBuilder command, Path log, String stopSignal) {
    return Disk.io(() -> new ChildProcess(name, command, log, stopSignal));
  }

  /** Runs a command to its end, and fails unless it succeeds. */
  static void run(String name, ProcessBuilder command, Path log) {
    try (ChildProcess child = start(name, command, log)) {
      int status = child.awaitExit(Duration.ofMinutes(2));
      if (status != 0) {
        throw child.failure("failed with status " + status);
      }
    }
  }

  /** Waits until this process has printed the text. Fails, quoting the log, if it ends first. */
  public void awaitOutput(String text, Duration limit) {
    awaitReady(() -> output().contains(text), limit);
  }

  /** Waits for the condition. Fails, quoting the log, if the process ends first. */
  public void awaitReady(BooleanSupplier ready, Duration limit) {
    if (!Poll.within(limit, () -> !running() || ready.getAsBoolean())) {
      throw failure("was not ready after " + limit.toSeconds() + " s");
    }
    if (!running() && !ready.getAsBoolean()) {
      throw failure("ended with status " + process.exitValue() + " before it was ready");
    }
  }

  /** Waits until the process ends, and returns its exit status. */
  public int awaitExit(Duration limit) {
    if (!Poll.within(limit, ended::isDone)) {
      throw failure("was still running after " + limit.toSeconds() + " s");
    }
    return process.exitValue();
  }

  /** All that this process has printed, without what earlier ones left in the same log. */
  public String output() {
    return Disk.io(
        () -> {
          try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(logStart);
            return new String(in.readAllBytes(), UTF_8);
          }
        });
  }

  /** SIGKILL to the whole tree. Returns once it is gone. */
  public void kill() {
    Processes.kill(handle());
    ended.join();
  }

  /**
   * SIGTERM, after a thaw if need be, and SIGKILL a minute later. Returns once the tree is gone.
   */
  public void stop() {
    stop(stopSignal);
  }

  void stop(String signal) {
    Processes.stop(handle(), signal);
    ended.join();
  }

  /** SIGSTOP to the whole tree. */
  public void pause() {
    Processes.pause(handle());
  }

  /** SIGCONT to the whole tree. */
  public void resume() {
    Processes.resume(handle());
  }

  /** Whether the process exists. A paused one is running. */
  public boolean running() {
    return process.isAlive();
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** The same as {@link #stop()}. */
  @Override
  public void close() {
    stop();
  }

  private LocalStackException failure(String what) {
    // Stack frames would push the line that names the cause out of sight.
    List<String> lines =
        output().lines().filter(line -> !line.isBlank() && !line.startsWith("\t")).toList();
    List<String> last = lines.subList(Math.max(0, lines.size() - LINES_IN_ERROR), lines.size());
    return new LocalStackException(
        name + " " + what + ". Its log, " + log + ", ends with:\n  " + String.join("\n  ", last));
  }
}
