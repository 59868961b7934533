package dev.sluice.local;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A server that runs as a child process. It has a folder to itself, which holds {@code data/} and
 * {@code server.log}. A new one is stopped: call {@link #start}.
 */
public abstract sealed class ProgramServer implements OwnedServer
    permits RedisServer, KafkaServer, PostgresServer {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);

  final Path dir;
  final Path data;

  private final String name;
  private final String stopSignal;
  private final PidFile pidFile;
  private final int port;
  private volatile @Nullable ChildProcess process;
  private volatile boolean paused;
  private boolean closed;

  ProgramServer(String name, Path dir, String stopSignal) {
    this.name = name;
    this.dir = Disk.folder(dir);
    this.stopSignal = stopSignal;
    data = this.dir.resolve("data");
    pidFile = new PidFile(this.dir);
    // First, because an orphan holds the port that is to be kept.
    pidFile.stopOrphan(stopSignal);
    port = Ports.kept(this.dir.resolve("port"));
  }

  /** Makes whatever the server needs on disk, and returns the command that runs it. */
  abstract ProcessBuilder prepare();

  /** What the server logs once it serves. Unlike an open port, this cannot come from a stranger. */
  abstract String readyText();

  /** The quickest way to end the process that leaks nothing outside its folder. */
  void abort(ChildProcess child) {
    child.kill();
  }

  @Override
  public final synchronized void start() {
    if (closed) {
      throw new LocalStackException(name + " was closed and cannot be started again");
    }
    if (running()) {
      resume();
      return;
    }
    ChildProcess child = ChildProcess.start(name, prepare(), log(), stopSignal);
    process = child;
    paused = false;
    SideBySide.orUndo(
        () -> {
          pidFile.note(child.handle());
          child.awaitOutput(readyText(), START_LIMIT);
        },
        this::kill);
  }

  @Override
  public final void kill() {
    end(ChildProcess::kill);
  }

  @Override
  public final void stop() {
    end(ChildProcess::stop);
  }

  @Override
  public final void pause() {
    paused = true;
    Optional.ofNullable(process).ifPresent(ChildProcess::pause);
  }

  @Override
  public final void resume() {
    Optional.ofNullable(process).ifPresent(ChildProcess::resume);
    paused = false;
  }

  @Override
  public final boolean running() {
    ChildProcess child = process;
    return child != null && child.running();
  }

  final boolean answering() {
    return running() && !paused;
  }

  @Override
  public final int port() {
    return port;
  }

  /** The process of this server, which must be running. */
  public final ProcessHandle handle() {
    return Optional.ofNullable(process)
        .orElseThrow(() -> new LocalStackException(name + " is not running"))
        .handle();
  }

  /** The server's log, to which every start appends. */
  public final Path log() {
    return dir.resolve("server.log");
  }

  /** A copy of a server's data, kept in that server's folder. */
  public record Snapshot(Path dir) {}

  /** Copies the data of this server, which must be stopped or killed. */
  public final synchronized Snapshot snapshot() {
    requireStopped();
    Path copy = dir.resolve("snapshot-" + Secrets.generate());
    Disk.copy(data, copy);
    return new Snapshot(copy);
  }

  /** Puts an earlier copy in place of the data of this server, which must be stopped or killed. */
  public final synchronized void restore(Snapshot snapshot) {
    requireStopped();
    if (!dir.equals(snapshot.dir().getParent()) || !Files.isDirectory(snapshot.dir())) {
      throw new LocalStackException(snapshot.dir() + " is not a snapshot of this server");
    }
    Disk.delete(data);
    Disk.copy(snapshot.dir(), data);
  }

  /** Stops the server cleanly and for good. Its folder stays. */
  @Override
  public synchronized void close() {
    closed = true;
    stop();
  }

  /** Ends the server for good, at once and without saving. */
  @Override
  public final synchronized void discard() {
    end(this::abort);
    close();
  }

  private synchronized void end(Consumer<ChildProcess> how) {
    ChildProcess child = process;
    if (child != null) {
      how.accept(child);
      process = null;
      pidFile.clear();
    }
  }

  private void requireStopped() {
    if (running()) {
      throw new LocalStackException("Stop or kill " + name + " before copying its data");
    }
  }
}
