package dev.sluice.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresServerTest {
  @TempDir Path dir;

  @Test
  void commitsSurviveAKillOfTheWholeTreeButNotARestore() throws Exception {
    try (PostgresServer postgres = new PostgresServer(dir)) {
      postgres.start();
      Clients.sql(postgres.url(), "CREATE TABLE t AS SELECT 1 AS n");
      List<ProcessHandle> tree = tree(postgres);
      postgres.kill();
      assertThat(tree).hasSizeGreaterThan(3).noneMatch(Processes::alive);

      ProgramServer.Snapshot snapshot = postgres.snapshot();
      postgres.start();
      assertThat(Clients.sql(postgres.url(), "UPDATE t SET n = n + 1 RETURNING n")).isEqualTo("2");
      postgres.stop();
      postgres.restore(snapshot);
      postgres.start();
      assertThat(Clients.sql(postgres.url(), "TABLE t")).isEqualTo("1");
    }
  }

  @Test
  void rootCanRunItInAPrivateFolderWithoutUserNamespaces() throws Exception {
    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwx------"));
    assumeTrue(Unprivileged.NOBODY_WITH_ACCESS.reaches(dir));
    try (var postgres = new PostgresServer(dir, Unprivileged.NOBODY_WITH_ACCESS, List.of())) {
      postgres.start();
      assertThat(Clients.sql(postgres.url(), "SELECT 1")).isEqualTo("1");
    }
    try (PostgresServer postgres = new PostgresServer(dir)) {
      postgres.start();
      assertThat(Clients.sql(postgres.url(), "SELECT 1")).isEqualTo("1");
    }
  }

  private static List<ProcessHandle> tree(PostgresServer postgres) throws IOException {
    long pid = Long.parseLong(Files.readAllLines(postgres.data.resolve("postmaster.pid")).get(0));
    ProcessHandle root = ProcessHandle.of(pid).orElseThrow();
    return Stream.concat(Stream.of(root), root.descendants()).toList();
  }
}
