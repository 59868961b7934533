package dev.sluice.local;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A Redis primary, its replica and three sentinels, which fail over about two seconds after a
 * crash.
 */
public final class RedisSentinels implements AutoCloseable {
  /** The name under which the sentinels know the primary. */
  public static final String NAME = "sluice";

  private final List<RedisServer> nodes;
  private final List<RedisServer> sentinels;

  private RedisSentinels(Path dir) {
    RedisServer primary = new RedisServer(dir.resolve("node-1"), RedisServer.PROMPT_SYNC);
    String address = Ports.HOST + " " + primary.port();
    nodes =
        List.of(
            primary,
            new RedisServer(
                dir.resolve("node-2"), RedisServer.PROMPT_SYNC, "replicaof " + address));
    sentinels =
        IntStream.rangeClosed(1, 3)
            .mapToObj(
                i ->
                    RedisServer.sentinel(
                        dir.resolve("sentinel-" + i),
                        "sentinel monitor " + NAME + " " + address + " 2",
                        "sentinel down-after-milliseconds " + NAME + " 1000",
                        "sentinel failover-timeout " + NAME + " 3000"))
            .toList();
  }

  /** Starts the set in an empty folder, and returns once it could fail over. */
  public static RedisSentinels start(Path dir) {
    RedisSentinels set = new RedisSentinels(dir);
    SideBySide.orUndo(set::form, set::close);
    return set;
  }

  private void form() {
    nodes.forEach(Server::start);
    // A sentinel asks the primary for its replicas as it starts, and then only every ten seconds.
    Poll.until("the replica is in sync", nodes.get(1)::replicating);
    SideBySide.<RedisServer>each(sentinels, Server::start);
    for (RedisServer sentinel : sentinels) {
      Poll.until(
          "the sentinels know each other",
          () -> sentinel.command("INFO", "sentinel").contains("slaves=1,sentinels=3"));
    }
  }

  /** {@code redis-sentinel://host:port,host:port,host:port#name}, as Lettuce reads it. */
  public String url() {
    return sentinels.stream()
        .map(sentinel -> Ports.address(sentinel.port()))
        .collect(Collectors.joining(",", "redis-sentinel://", "#" + NAME));
  }

  /** The node that most of the answering sentinels name as the primary. It may be down. */
  public RedisServer primary() {
    return nodes.stream().max(Comparator.comparingLong(this::votes)).orElseThrow();
  }

  /** The node that is not {@link #primary}. */
  public RedisServer replica() {
    return otherThan(primary());
  }

  public List<RedisServer> nodes() {
    return nodes;
  }

  public List<RedisServer> sentinels() {
    return sentinels;
  }

  /**
   * Promotes the replica without asking the primary, which goes on taking writes for some seconds
   * until the sentinels demote it. Returns the new primary, or none if the sentinels gave the
   * attempt up, as they may soon after another failover.
   */
  public Optional<RedisServer> failover() {
    RedisServer old = primary();
    Poll.until("a sentinel agrees to fail over", this::askForFailover);
    return Poll.within(Duration.ofSeconds(15), () -> replaced(old))
        ? Optional.of(otherThan(old))
        : Optional.empty();
  }

  /** Waits until every answering sentinel names the other node, and returns that node. */
  public RedisServer awaitPrimaryOtherThan(RedisServer old) {
    Poll.until("the replica is promoted", () -> replaced(old));
    return otherThan(old);
  }

  /** Ends every process without saving. */
  @Override
  public void close() {
    SideBySide.<RedisServer>each(
        Stream.concat(sentinels.stream(), nodes.stream()).toList(), RedisServer::discard);
  }

  private RedisServer otherThan(RedisServer node) {
    return nodes.get(1 - nodes.indexOf(node));
  }

  private boolean replaced(RedisServer old) {
    return votes(old) == 0 && votes(otherThan(old)) > 0;
  }

  private boolean askForFailover() {
    RedisServer sentinel = answering().findFirst().orElseThrow();
    try {
      sentinel.command("SENTINEL", "FAILOVER", NAME);
      return true;
    } catch (LocalStackException e) {
      // Both pass once the last failover has settled.
      if (e.toString().contains("NOGOODSLAVE") || e.toString().contains("INPROG")) {
        return false;
      }
      throw e;
    }
  }

  private long votes(RedisServer node) {
    return answering()
        .filter(
            sentinel ->
                sentinel
                    .command("SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME)
                    .endsWith("\n" + node.port()))
        .count();
  }

  private Stream<RedisServer> answering() {
    return sentinels.stream().filter(RedisServer::answering);
  }
}
