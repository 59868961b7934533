package dev.sluice.local;

import java.util.List;

/** A Redis Cluster slot on its way between two primaries, held at whichever step a test wants. */
public final class SlotMigration {
  private static final int BATCH = 100;

  private final RedisCluster cluster;
  private final String key;
  private final String slot;
  private final RedisServer source;
  private final RedisServer target;

  private SlotMigration(RedisCluster cluster, String key, RedisServer source, RedisServer target) {
    this.cluster = cluster;
    this.key = key;
    this.source = source;
    this.target = target;
    slot = Integer.toString(cluster.slot(key));
  }

  static SlotMigration begin(
      RedisCluster cluster, String key, RedisServer source, RedisServer target) {
    SlotMigration migration = new SlotMigration(cluster, key, source, target);
    target.command("CLUSTER", "SETSLOT", migration.slot, "IMPORTING", RedisCluster.id(source));
    source.command("CLUSTER", "SETSLOT", migration.slot, "MIGRATING", RedisCluster.id(target));
    return migration;
  }

  public RedisServer source() {
    return source;
  }

  public RedisServer target() {
    return target;
  }

  /**
   * Moves up to {@code limit} of the slot's keys, whose names must be lines of text, and says how
   * many.
   */
  public int moveKeys(int limit) {
    List<String> keys =
        source.command("CLUSTER", "GETKEYSINSLOT", slot, Integer.toString(limit)).lines().toList();
    if (!keys.isEmpty()) {
      List<String> migrate =
          List.of("MIGRATE", Ports.HOST, Integer.toString(target.port()), "", "0", "5000", "KEYS");
      source.command(Processes.concat(migrate, keys).toArray(String[]::new));
    }
    return keys.size();
  }

  /** Moves the remaining keys, and returns once every answering node knows the new owner. */
  public void finish() {
    int moved;
    do {
      moved = moveKeys(BATCH);
    } while (moved > 0);
    String owner = RedisCluster.id(target);
    // The target first, or the two would send clients back and forth.
    target.command("CLUSTER", "SETSLOT", slot, "NODE", owner);
    source.command("CLUSTER", "SETSLOT", slot, "NODE", owner);
    cluster.awaitOwnerOtherThan(key, source);
  }
}
