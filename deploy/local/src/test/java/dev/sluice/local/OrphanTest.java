package dev.sluice.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrphanTest {
  @TempDir Path dir;

  @Test
  void aSignalToTheOwnersGroupLeavesServersUpForItsShutdownHook() {
    try (ChildProcess owner = Owner.start("redis", dir)) {
      List<ProcessHandle> children = owner.handle().descendants().toList();
      // TERM stands in for Ctrl-C, since a build that runs in the background ignores INT.
      Processes.output(List.of("/bin/sh", "-c", "kill -s TERM -- -" + owner.handle().pid()));
      owner.awaitExit(Duration.ofSeconds(30));
      assertThat(owner.output()).contains("at exit: PONG");
      assertThat(children).isNotEmpty().noneMatch(Processes::alive);
    }
  }

  @Test
  void evenAPausedServerStopsCleanlyWhenItsOwnerIsKilled() {
    try (ChildProcess owner = Owner.start("paused", dir)) {
      List<ProcessHandle> children = owner.handle().descendants().toList();
      owner.handle().destroyForcibly();
      await().until(() -> children.stream().noneMatch(Processes::alive));
      assertThat(dir.resolve("data/dump.rdb")).exists();
    }
  }

  @Test
  void theNextRunStopsAnOrphanWhoseWatchdogWasKilledToo() {
    try (ChildProcess owner = Owner.start("redis", dir)) {
      String port = Disk.read(dir.resolve("port")).orElseThrow().strip();
      owner
          .handle()
          .children()
          .filter(child -> child.info().commandLine().orElse("").contains("sluice-watchdog"))
          .forEach(ProcessHandle::destroyForcibly);
      owner.handle().destroyForcibly();
      owner.awaitExit(Duration.ofSeconds(30));
      try (RedisServer redis = new RedisServer(dir)) {
        redis.start();
        assertThat(redis.port()).hasToString(port);
        assertThat(redis.command("GET", "key")).isEqualTo("kept");
      }
    }
  }

  @Test
  void aProcessThatOnlySharesAnOrphansIdIsLeftAlone() throws IOException {
    try (ChildProcess bystander =
        ChildProcess.start("sleep", new ProcessBuilder("sleep", "60"), dir.resolve("log"))) {
      Path file = dir.toRealPath().resolve("pid");
      Files.writeString(file, bystander.handle().pid() + " 1000 " + file + "\n");
      new RedisServer(dir).close();
      assertThat(bystander.running()).isTrue();
    }
  }

  @Test
  void aCopyOfAFolderDoesNotStopTheOriginalsServer() {
    try (RedisServer original = new RedisServer(dir.resolve("original"))) {
      original.start();
      Disk.copy(dir.resolve("original"), dir.resolve("copy"));
      new RedisServer(dir.resolve("copy")).close();
      assertThat(original.command("PING")).isEqualTo("PONG");
    }
  }

  @Test
  @Tag("soak")
  void aTemporaryStackGoesWithItsJvm() {
    try (ChildProcess owner = Owner.start("temporary", dir)) {
      List<ProcessHandle> children = owner.handle().descendants().toList();
      owner.handle().destroy();
      owner.awaitExit(Duration.ofSeconds(30));
      assertThat(children).isNotEmpty().noneMatch(Processes::alive);
      assertThat(dir.resolve("tmp")).isEmptyDirectory();
    }
  }

  @Test
  @Tag("soak")
  void aFolderIsRefusedWhileItsOwnerLivesAndTakenOverOnceItIsKilled() throws SQLException {
    try (ChildProcess owner = Owner.start("stack", dir)) {
      List<ProcessHandle> children = owner.handle().descendants().toList();
      assertThatThrownBy(() -> LocalStack.start(dir))
          .hasMessageContaining("in use by process " + owner.handle().pid());
      owner.handle().destroyForcibly();
      owner.awaitExit(Duration.ofSeconds(30));
      try (LocalStack stack = LocalStack.start(dir)) {
        assertThat(Clients.sql(stack.databaseUrl(), "SELECT 1")).isEqualTo("1");
        // A watchdog looks once a second whether its server has gone.
        await().untilAsserted(() -> assertThat(children).noneMatch(Processes::alive));
      }
    }
  }
}
