package dev.sluice.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.util.List;
import javax.net.SocketFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinkTest {
  private RedisServer redis;
  private Link link;

  @BeforeEach
  void start(@TempDir Path dir) {
    redis = new RedisServer(dir);
    redis.start();
    link = Link.to(redis.port());
  }

  @AfterEach
  void stop() {
    link.close();
    redis.discard();
  }

  @Test
  void aHealthyLinkForwardsAndCountsEveryByte() throws IOException {
    String value = "v".repeat(200_000);
    try (RedisConnection client = connect()) {
      client.send("PING");
      assertThat(List.of(link.bytesToServer(), link.bytesToClient())).containsExactly(14L, 7L);
      assertThat(client.send("ECHO", value)).isEqualTo(value);
    }
    await().until(link.connections::isEmpty);
    assertThat(link.faultsFired()).isZero();
  }

  @Test
  void aSilentCutHoldsARequestUntilItHeals() throws IOException {
    try (Socket client = new Socket(Ports.HOST, link.port())) {
      link.cutSilently();
      client.getOutputStream().write("INCR n\r\n".getBytes(UTF_8));
      await().until(() -> link.faultsFired() > 0);
      assertThat(redis.command("GET", "n")).isEmpty();
      link.heal();
      assertThat(client.getInputStream().readNBytes(4)).asString().isEqualTo(":1\r\n");
    }
  }

  @Test
  void aResetEndsOldAndNewConnectionsUntilItHeals() throws IOException {
    try (RedisConnection client = connect()) {
      client.send("PING");
      link.cutWithReset();
      assertThatThrownBy(() -> client.send("PING")).isInstanceOf(SocketException.class);
    }
    assertThatThrownBy(() -> send("PING")).isInstanceOf(SocketException.class);
    link.heal();
    assertThat(send("PING")).isEqualTo("PONG");
    assertThat(link.faultsFired()).isEqualTo(2);
  }

  @Test
  void aLongScriptRunsThoughItsReplyIsLostAndOnlyOneReplyIs() throws IOException {
    String[] script = {"EVAL", "return redis.call('INCR', KEYS[1])", "1", "n", "x".repeat(200_000)};
    link.loseReplyTo("EVAL", Link.Fault.RESET);
    assertThatThrownBy(() -> send(script)).isInstanceOf(SocketException.class);
    assertThat(send(script)).isEqualTo("2");
    assertThat(link.faultsFired()).isOne();
  }

  @Test
  void aPatternThatIsSplitBetweenReadsStillSilencesTheConnection() throws IOException {
    link.loseReplyTo("INCR", Link.Fault.SILENCE);
    try (Socket client = new Socket(Ports.HOST, link.port())) {
      client.getOutputStream().write("IN".getBytes(UTF_8));
      await().until(() -> link.bytesToServer() == 2);
      client.getOutputStream().write("CR n\r\n".getBytes(UTF_8));
      await().until(() -> link.faultsFired() == 1);
      client.setSoTimeout(50);
      assertThatThrownBy(client.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
    }
    assertThat(redis.command("GET", "n")).isEqualTo("1");
  }

  private RedisConnection connect() throws IOException {
    return new RedisConnection(SocketFactory.getDefault(), link.port());
  }

  private String send(String... words) throws IOException {
    try (RedisConnection client = connect()) {
      return client.send(words);
    }
  }
}
