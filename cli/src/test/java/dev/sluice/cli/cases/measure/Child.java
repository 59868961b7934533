package dev.sluice.cli.cases.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Api;
import dev.sluice.cli.Node;
import dev.sluice.cli.Shop;
import dev.sluice.local.ChildProcess;
import dev.sluice.local.Ports;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** Roles in a JVM of their own, with the optimising compiler and a heap of 512 MB. */
final class Child implements AutoCloseable {
  private final int gatewayPort = Ports.free();
  private final int adminPort = Ports.free();
  private final Api ops = new Api(Ports.free(), null);
  private final ChildProcess process;

  /** Starts a command of the executable, such as "serve", and waits until it is ready. */
  Child(Shop shop, String command, Path dir) {
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx512m",
            "-XX:+UseParallelGC",
            "-XX:+ExitOnOutOfMemoryError",
            "-cp",
            System.getProperty("java.class.path"),
            "dev.sluice.cli.Main",
            command);
    Map<String, String> settings = java.environment();
    settings.putAll(shop.environment());
    settings.remove("SLUICE_WARM_UP_SECONDS");
    settings.put("SLUICE_DRAIN_SECONDS", "0");
    settings.put("SLUICE_GATEWAY_LISTEN", "127.0.0.1:" + gatewayPort);
    settings.put("SLUICE_ADMIN_LISTEN", "127.0.0.1:" + adminPort);
    settings.put("SLUICE_OPS_LISTEN", "127.0.0.1:" + ops.port());
    process = ChildProcess.start(command, java, dir.resolve(command + ops.port() + ".log"));
    process.awaitOutput("Started", Duration.ofMinutes(1));
    process.awaitReady(() -> ops.get("/readyz").ok(), Duration.ofMinutes(1));
  }

  Api gateway() {
    return new Api(gatewayPort, Shop.SERVICE_KEY);
  }

  Api admin() {
    return new Api(adminPort, Shop.ADMIN_KEY);
  }

  double metric(String name) {
    return Node.metric(ops.get("/metrics").text(), name);
  }

  void assertAlive() {
    assertThat(process.running()).as(process::output).isTrue();
    assertThat(process.output()).doesNotContain("OutOfMemoryError");
  }

  @Override
  public void close() {
    process.close();
  }
}
