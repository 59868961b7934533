package dev.sluice.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisServerTest {
  @TempDir Path dir;

  @Test
  void aCleanStopSavesAndAKillDoesNot() {
    try (RedisServer redis = new RedisServer(dir)) {
      redis.start();
      redis.command("SET", "key", "saved");
      redis.restart();
      redis.command("SET", "key", "lost");
      redis.kill();
      assertThat(redis.running()).isFalse();
      redis.start();
      assertThat(redis.command("GET", "key")).isEqualTo("saved");
      assertThat(redis.command("INFO", "memory")).contains("maxmemory_policy:noeviction");
    }
  }

  @Test
  void itRestartsFromAnOldSnapshot() {
    try (RedisServer redis = new RedisServer(dir)) {
      redis.start();
      redis.command("SET", "key", "old");
      assertThatThrownBy(redis::snapshot).hasMessageContaining("Stop or kill Redis");
      redis.stop();
      ProgramServer.Snapshot snapshot = redis.snapshot();
      redis.start();
      redis.command("SET", "key", "new");
      redis.stop();
      redis.restore(snapshot);
      redis.start();
      assertThat(redis.command("GET", "key")).isEqualTo("old");
    }
  }

  @Test
  void itCanDemandTlsAndAPassword() throws IOException {
    Certificates certificates = Certificates.create(dir.resolve("tls"));
    try (RedisServer redis = new RedisServer(dir).withPassword().withTls(certificates)) {
      redis.start();
      assertThat(redis.url()).matches("rediss://:\\w{32}@127.0.0.1:\\d+");
      assertThat(redis.command("PING")).isEqualTo("PONG");
      try (var anonymous = new RedisConnection(certificates.socketFactory(), redis.port())) {
        assertThatThrownBy(() -> anonymous.send("PING")).hasMessageContaining("NOAUTH");
      }
    }
  }

  @Test
  void aFailedStartNamesTheCauseAndTheLog() {
    try (RedisServer redis = new RedisServer(dir, "no-such-setting yes")) {
      assertThatThrownBy(redis::start)
          .hasMessageContainingAll("Redis ended", "no-such-setting", redis.log().toString());
    }
  }

  @Test
  void aPortThatWasTakenMeanwhileIsReplaced() throws IOException {
    int port = new RedisServer(dir).port();
    try (ServerSocket squatter = new ServerSocket(); ) {
      squatter.bind(Ports.loopback(port));
      assertThat(new RedisServer(dir).port()).isNotEqualTo(port);
    }
  }
}
