package dev.sluice.local;

import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.exception.NotFoundException;
import com.github.dockerjava.api.model.Bind;
import com.github.dockerjava.api.model.HostConfig;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Volume;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.utility.DockerImageName;

/**
 * A server in a container. Testcontainers makes it and removes it, also after a crash of this JVM.
 * In between it is driven through Docker, since Testcontainers can stop one only by removing it.
 */
final class ContainerServer implements OwnedServer {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final int STOP_SECONDS = 60;

  interface Setup {
    void apply(GenericContainer<?> container, int hostPort);
  }

  /**
   * An image and how to run it. {@code ready} is a pattern for what each start logs once it serves.
   */
  record Spec(String name, String image, int port, String dataPath, String ready, Setup setup) {}

  private final DockerClient docker = DockerClientFactory.lazyClient();
  private final GenericContainer<?> container;
  private final String name;
  private final Pattern ready;
  private final Path log;
  private final int port;
  private boolean created;
  private boolean closed;

  ContainerServer(Spec spec, String name, Path dir, boolean temporary) {
    this.name = name;
    ready = Pattern.compile(spec.ready(), Pattern.DOTALL);
    log = dir.resolve(spec.name() + ".log");
    // First, because an orphan holds both the volume and the port that is to be kept.
    removeOrphan(docker, name);
    // A port of Docker's choosing would change with every restart.
    int hostPort = Ports.kept(dir.resolve(spec.name() + ".port"));
    port = hostPort;

    container = new GenericContainer<>(DockerImageName.parse(spec.image()));
    container.addExposedPort(spec.port());
    container.withCreateContainerCmdModifier(
        create -> {
          HostConfig host = requireNonNull(create.withName(name).getHostConfig());
          host.withPortBindings(PortBinding.parse(Ports.address(hostPort) + ":" + spec.port()));
          if (!temporary) {
            host.withBinds(new Bind(name, new Volume(spec.dataPath())));
          }
        });
    // Testcontainers sees a line at a time, so it only waits for the first; start() does the rest.
    container.setWaitStrategy(Wait.forLogMessage(".*", 1).withStartupTimeout(START_LIMIT));
    spec.setup().apply(container, hostPort);
  }

  @Override
  public synchronized void start() {
    if (closed) {
      throw new LocalStackException(name + " was closed and cannot be started again");
    }
    if (running()) {
      resume();
      return;
    }
    int earlier = created ? container.getLogs().length() : 0;
    if (created) {
      docker.startContainerCmd(name).exec();
    } else {
      container.start();
      created = true;
    }
    BooleanSupplier serving = () -> ready.matcher(container.getLogs()).find(earlier);
    if (!Poll.within(START_LIMIT, () -> !running() || serving.getAsBoolean()) || !running()) {
      String output = container.getLogs();
      Disk.write(log, output);
      kill();
      throw new LocalStackException(
          name
              + " did not start. Its log, "
              + log
              + ", ends with:\n"
              + output.substring(Math.max(earlier, output.length() - 2_000)));
    }
  }

  @Override
  public synchronized void kill() {
    if (running()) {
      docker.killContainerCmd(name).exec();
      Poll.until(name + " is gone", () -> !running());
    }
  }

  @Override
  public synchronized void stop() {
    if (running()) {
      resume();
      docker.stopContainerCmd(name).withTimeout(STOP_SECONDS).exec();
    }
  }

  @Override
  public synchronized void pause() {
    if (running() && !paused()) {
      docker.pauseContainerCmd(name).exec();
    }
  }

  @Override
  public synchronized void resume() {
    if (running() && paused()) {
      docker.unpauseContainerCmd(name).exec();
    }
  }

  @Override
  public synchronized boolean running() {
    return created
        && Boolean.TRUE.equals(docker.inspectContainerCmd(name).exec().getState().getRunning());
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public synchronized void close() {
    try {
      stop();
      if (created) {
        Disk.write(log, container.getLogs());
      }
    } finally {
      discard();
    }
  }

  @Override
  public synchronized void discard() {
    closed = true;
    created = false;
    container.stop();
  }

  private boolean paused() {
    return Boolean.TRUE.equals(docker.inspectContainerCmd(name).exec().getState().getPaused());
  }

  private static void removeOrphan(DockerClient docker, String name) {
    try {
      docker.removeContainerCmd(name).withForce(true).exec();
    } catch (NotFoundException expected) {
      // The last run ended in good order.
    }
  }
}
