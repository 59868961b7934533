package dev.sluice.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStackTest {
  @Test
  void dataAndPortsSurviveACloseThatLeavesNoProcessBehind(@TempDir Path dir) throws Exception {
    List<ProcessHandle> before = ProcessHandle.current().descendants().toList();
    Map<String, String> environment;
    List<ProcessHandle> started;
    try (LocalStack stack = LocalStack.start(dir.resolve("my data"))) {
      environment = stack.environment();
      stack.redisServer().command("SET", "key", "kept");
      Clients.sql(stack.databaseUrl(), "CREATE TABLE kept AS SELECT 7");
      Clients.createTopic(Clients.kafka(stack.kafkaBootstrap()), "kept", 1);
      Clients.send(Clients.kafka(stack.kafkaBootstrap()), "kept");
      assertThatThrownBy(() -> LocalStack.start(stack.dataDir()))
          .hasMessageContaining("is in use by process " + ProcessHandle.current().pid());

      started = ProcessHandle.current().descendants().filter(p -> !before.contains(p)).toList();
      stack.redis().pause();
      stack.kafka().pause();
      stack.postgres().pause();
    }
    assertThat(started).isNotEmpty().noneMatch(Processes::alive);

    try (LocalStack stack = LocalStack.start(dir.resolve("my data"))) {
      assertThat(stack.environment()).isEqualTo(environment);
      assertThat(stack.redisServer().command("GET", "key")).isEqualTo("kept");
      assertThat(Clients.sql(stack.databaseUrl(), "TABLE kept")).isEqualTo("7");
      assertThat(Clients.send(Clients.kafka(stack.kafkaBootstrap()), "kept")).isEqualTo(1);
      stack.kafka().kill();
    }
  }

  @Test
  void anUnknownBackEndIsRefusedByName(@TempDir Path dir) {
    assertThatThrownBy(() -> Backend.named("podman", dir, true))
        .hasMessage("SLUICE_LOCAL_BACKEND must be programs or docker, not 'podman'");
  }
}
