package dev.sluice.local;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A Redis Cluster of three primaries. A replica takes over a few seconds after its primary crashes.
 */
public final class RedisCluster implements AutoCloseable {
  private static final int PRIMARIES = 3;
  private static final int SLOTS = 16_384;

  private final List<RedisServer> nodes = new ArrayList<>();
  private final List<Integer> busPorts = new ArrayList<>();

  private RedisCluster(Path dir, int size) {
    for (int i = 0; i < size; i++) {
      busPorts.add(Ports.free());
      nodes.add(
          new RedisServer(
              dir.resolve("node-" + (i + 1)),
              RedisServer.PROMPT_SYNC,
              "cluster-enabled yes",
              "cluster-port " + busPorts.get(i),
              "cluster-node-timeout 1500",
              "cluster-require-full-coverage no",
              "cluster-allow-replica-migration no",
              // However far a replica lags, it may be promoted.
              "cluster-replica-validity-factor 0"));
    }
  }

  /** Starts three primaries in an empty folder, and returns once they serve every slot. */
  public static RedisCluster start(Path dir) {
    return start(dir, PRIMARIES);
  }

  /** The same, with one replica for each primary. */
  public static RedisCluster startWithReplicas(Path dir) {
    return start(dir, 2 * PRIMARIES);
  }

  private static RedisCluster start(Path dir, int size) {
    RedisCluster cluster = new RedisCluster(dir, size);
    SideBySide.orUndo(cluster::form, cluster::close);
    return cluster;
  }

  private void form() {
    SideBySide.<RedisServer>each(nodes, Server::start);
    for (int i = 0; i < nodes.size(); i++) {
      RedisServer node = nodes.get(i);
      node.command("CLUSTER", "SET-CONFIG-EPOCH", Integer.toString(i + 1));
      if (i < PRIMARIES) {
        node.command(
            "CLUSTER",
            "ADDSLOTSRANGE",
            Integer.toString(SLOTS * i / PRIMARIES),
            Integer.toString(SLOTS * (i + 1) / PRIMARIES - 1));
      }
      for (int j = 0; j < i; j++) {
        node.command(
            "CLUSTER",
            "MEET",
            Ports.HOST,
            Integer.toString(nodes.get(j).port()),
            busPorts.get(j).toString());
      }
    }
    awaitAll("the nodes have met", node -> ClusterView.of(node).count("master") == nodes.size());
    for (int i = PRIMARIES; i < nodes.size(); i++) {
      nodes.get(i).command("CLUSTER", "REPLICATE", id(nodes.get(i - PRIMARIES)));
    }
    nodes.stream()
        .skip(PRIMARIES)
        .forEach(replica -> Poll.until("a replica is in sync", replica::replicating));
    awaitAll("the replicas are known", node -> ClusterView.of(node).count("master") == PRIMARIES);
    awaitAll(
        "every slot is served",
        node -> {
          String info = node.command("CLUSTER", "INFO");
          return info.contains("cluster_state:ok") && info.contains("cluster_slots_ok:" + SLOTS);
        });
  }

  /** The URL of the first node, from which a client finds the others. */
  public String url() {
    return nodes.get(0).url();
  }

  public List<RedisServer> nodes() {
    return List.copyOf(nodes);
  }

  /** The nodes that answer and take themselves for primaries. */
  public List<RedisServer> primaries() {
    return answering().filter(node -> ClusterView.of(node).self().primary()).toList();
  }

  /**
   * The primary of the key's slot, by the newest claim that an answering node knows. It may be
   * down.
   */
  public RedisServer owner(String key) {
    int slot = slot(key);
    int port =
        answering()
            .flatMap(node -> ClusterView.of(node).owner(slot).stream())
            .max(Comparator.comparingLong(ClusterView.Member::epoch))
            .orElseThrow()
            .port();
    return nodes.stream().filter(node -> node.port() == port).findFirst().orElseThrow();
  }

  /** The answering replica of the key's primary. */
  public RedisServer replica(String key) {
    int slot = slot(key);
    return answering()
        .filter(
            node -> {
              ClusterView view = ClusterView.of(node);
              return view.owner(slot)
                  .filter(owner -> owner.id().equals(view.self().primaryId()))
                  .isPresent();
            })
        .findFirst()
        .orElseThrow(() -> new LocalStackException("No replica of slot " + slot + " is up"));
  }

  /** Promotes the key's replica at once, with whatever it has received, and returns it. */
  public RedisServer failover(String key) {
    RedisServer old = owner(key);
    replica(key).command("CLUSTER", "FAILOVER", "TAKEOVER");
    return awaitOwnerOtherThan(key, old);
  }

  /** Waits until no answering node gives the key to {@code old}, and returns the new owner. */
  public RedisServer awaitOwnerOtherThan(String key, RedisServer old) {
    int slot = slot(key);
    awaitAll(
        "slot " + slot + " has a new owner",
        node ->
            ClusterView.of(node)
                .owner(slot)
                .filter(owner -> owner.port() != old.port())
                .isPresent());
    return owner(key);
  }

  /** Marks the key's slot as on its way to another primary. No key has moved yet. */
  public SlotMigration beginMigration(String key) {
    RedisServer source = owner(key);
    RedisServer target =
        primaries().stream().filter(node -> !node.equals(source)).findFirst().orElseThrow();
    return SlotMigration.begin(this, key, source, target);
  }

  /** Ends every process without saving. */
  @Override
  public void close() {
    SideBySide.<RedisServer>each(nodes, RedisServer::discard);
  }

  int slot(String key) {
    return Integer.parseInt(
        answering().findFirst().orElseThrow().command("CLUSTER", "KEYSLOT", key));
  }

  static String id(RedisServer node) {
    return node.command("CLUSTER", "MYID");
  }

  private void awaitAll(String what, Predicate<RedisServer> condition) {
    Poll.until(what, () -> answering().allMatch(condition));
  }

  private Stream<RedisServer> answering() {
    return nodes.stream().filter(RedisServer::answering);
  }
}
