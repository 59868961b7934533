package dev.sluice.cli.faults;

import dev.sluice.local.LocalStackException;
import dev.sluice.local.RedisCluster;
import dev.sluice.local.RedisSentinels;
import dev.sluice.local.RedisServer;
import dev.sluice.local.SlotMigration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Redis under Sentinel and as a Cluster. */
final class FailoverFaults {
  private FailoverFaults() {}

  static List<Fault> all() {
    return List.of(
        RedisFaults.lossy(
                "Sentinel: failover to a replica that lags", FailoverFaults::sentinelFailover)
            .in(Topology.SENTINEL),
        RedisFaults.lossy(
                "Sentinel: the old primary still takes writes", FailoverFaults::twoPrimaries)
            .in(Topology.SENTINEL),
        RedisFaults.lossy(
                "Cluster: failover to a replica that lags", FailoverFaults::clusterFailover)
            .in(Topology.CLUSTER),
        Fault.of("Cluster: a gate's slot migrated", FailoverFaults::migrate, Part.REDIS)
            .in(Topology.CLUSTER));
  }

  private static boolean sentinelFailover(Scene scene) {
    RedisSentinels set = scene.servers().sentinels();
    RedisServer primary = set.primary();
    return crash(primary, set.replica(), () -> set.awaitPrimaryOtherThan(primary));
  }

  private static boolean clusterFailover(Scene scene) {
    RedisCluster cluster = scene.servers().cluster();
    String key = scene.key(scene.ample(), "meta");
    RedisServer primary = cluster.owner(key);
    Waiting.until(
        "the primary has a replica", () -> RedisFaults.info(primary, "connected_slaves") > 0);
    return crash(primary, cluster.replica(key), () -> cluster.awaitOwnerOtherThan(key, primary));
  }

  private static boolean crash(RedisServer primary, RedisServer replica, Runnable awaitPromotion) {
    Waiting.until("the replica is in sync", replica::replicating);
    replica.stallReplication();
    boolean lags =
        Waiting.within(
            5,
            () ->
                RedisFaults.info(primary, "master_repl_offset")
                        - RedisFaults.info(replica, "master_repl_offset")
                    > 20_000);
    if (lags) {
      primary.kill();
      awaitPromotion.run();
    }
    replica.resumeReplication();
    primary.start();
    return lags;
  }

  /** Nobody tells the old primary, so its clients go on claiming there after the promotion. */
  private static boolean twoPrimaries(Scene scene) {
    RedisSentinels set = scene.servers().sentinels();
    RedisServer old = set.primary();
    RedisServer next = set.replica();
    Waiting.until("the replica is in sync", next::replicating);
    CompletableFuture<Optional<RedisServer>> failover =
        CompletableFuture.supplyAsync(set::failover, task -> new Thread(task, "failover").start());
    Waiting.until("the replica is promoted", () -> primary(next) || failover.isDone());
    boolean both = Waiting.rises(1, () -> primary(old) ? RedisFaults.info(old, "cmdstat_hset") : 0);
    if (failover.join().isEmpty()) {
      return false;
    }
    Waiting.until("the old primary is demoted", () -> !primary(old));
    return both;
  }

  /** A change of role drops the server's clients, this one too. */
  private static boolean primary(RedisServer node) {
    try {
      return node.command("ROLE").startsWith("master");
    } catch (LocalStackException e) {
      return false;
    }
  }

  /** Stops for a while with the gate's keys split between two nodes. */
  private static boolean migrate(Scene scene) {
    RedisCluster cluster = scene.servers().cluster();
    String key = scene.key(scene.ample(), "meta");
    SlotMigration migration = cluster.beginMigration(key);
    boolean split = migration.moveKeys(2) == 2;
    scene.linger();
    migration.finish();
    return split && cluster.owner(key) == migration.target();
  }
}
