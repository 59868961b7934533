package dev.sluice.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.local.ChildProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReleaseIT {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Map<String, String> QUICK =
      Map.of(
          "SLUICE_WARM_UP_SECONDS",
          "0",
          "SLUICE_KAFKA_PARTITIONS",
          "2",
          "SLUICE_JAVA_OPTS",
          "-XX:+UseSerialGC -XX:TieredStopAtLevel=1");

  @TempDir Path dir;

  @Test
  void devSellsStopsEverythingAndStartsAgainWithTheSameDataAndKeys() throws Exception {
    // PostgreSQL may run as another user, who must be able to pass through.
    dir.toFile().setExecutable(true, false);
    Release release = Release.unpack(dir);
    assertThat(release.shell("sluice --version").text()).matches("sluice \\d\\S+\n");
    String keys;
    try (ChildProcess dev = start(release)) {
      assertThat(release.shell(line(dev, "curl ")).text()).contains("\"status\":\"held\"");
      assertThat(
              release
                  .shell("curl -sf " + line(dev, "Sample shop").replace("Sample shop", ""))
                  .text())
          .contains("<html");
      assertThat(
              release
                  .shell(
                      line(dev, ". ")
                          + "; sluice sale create two --starts-at now --item $'caf\\303\\251=5'")
                  .text())
          .contains("café");
      keys = line(dev, "Admin key") + line(dev, "Service key");

      List<ProcessHandle> children = dev.handle().descendants().toList();
      assertThat(children).hasSizeGreaterThanOrEqualTo(3);
      dev.handle().destroy();
      dev.awaitExit(PATIENCE);
      assertThat(children).noneMatch(ProcessHandle::isAlive);
      assertThat(dev.output()).doesNotContain("ERROR", "Exception");
    }
    try (ChildProcess dev = start(release)) {
      assertThat(line(dev, "Admin key") + line(dev, "Service key")).isEqualTo(keys);
      assertThat(release.shell(line(dev, "curl ")).text()).contains("\"status\":\"held\"");
      assertThat(
              release
                  .shell(line(dev, ". ") + "; sluice sale show sample --json")
                  .json()
                  .at("/totals/held")
                  .asInt())
          .isEqualTo(2);
    }
  }

  private ChildProcess start(Release release) {
    ChildProcess dev = ChildProcess.start("dev", release.sluice(QUICK, "dev"), dir.resolve("log"));
    dev.awaitOutput("Ctrl-C", PATIENCE);
    return dev;
  }

  private static String line(ChildProcess dev, String start) {
    return dev.output()
        .lines()
        .map(String::strip)
        .filter(line -> line.startsWith(start))
        .findFirst()
        .orElseThrow();
  }
}
