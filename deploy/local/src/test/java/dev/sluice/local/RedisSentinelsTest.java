package dev.sluice.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("soak")
class RedisSentinelsTest {
  @Test
  void aLaggingReplicaTakesOverFromAKilledPrimaryWhichThenRejoins(@TempDir Path dir) {
    try (RedisSentinels set = RedisSentinels.start(dir)) {
      assertThat(set.url()).matches("redis-sentinel://(127.0.0.1:\\d+,?){3}#sluice");
      RedisServer old = set.primary();
      old.command("SET", "key", "replicated");
      await().until(() -> set.replica().command("GET", "key").equals("replicated"));
      set.replica().stallReplication();
      old.command("SET", "key", "lost");
      old.kill();

      RedisServer promoted = set.awaitPrimaryOtherThan(old);
      promoted.resumeReplication();
      assertThat(set.primary()).isSameAs(promoted);
      assertThat(promoted.command("GET", "key")).isEqualTo("replicated");

      old.start();
      await().atMost(Duration.ofSeconds(40)).until(old::replicating);
      await().atMost(Duration.ofSeconds(90)).until(() -> set.failover().equals(Optional.of(old)));
    }
  }

  @Test
  void afterAForcedFailoverTheOldPrimaryStillTakesWrites(@TempDir Path dir) {
    try (RedisSentinels set = RedisSentinels.start(dir)) {
      RedisServer old = set.primary();
      RedisServer promoted = set.failover().orElseThrow();
      assertThat(old.command("SET", "key", "doomed")).isEqualTo("OK");
      assertThat(promoted.command("GET", "key")).isEmpty();
    }
  }
}
