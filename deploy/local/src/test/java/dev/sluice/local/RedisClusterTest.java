package dev.sluice.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisClusterTest {
  @Test
  void aSlotMovesKeyByKey(@TempDir Path dir) {
    try (RedisCluster cluster = RedisCluster.start(dir)) {
      RedisServer source = cluster.owner("{lane}");
      source.command("MSET", "{lane}a", "1", "{lane}b", "2");
      SlotMigration migration = cluster.beginMigration("{lane}");
      assertThat(migration.moveKeys(1)).isOne();
      assertThatThrownBy(() -> source.command("MGET", "{lane}a", "{lane}b"))
          .hasMessageMatching(".*(TRYAGAIN|ASK).*");
      assertThat(cluster.owner("{lane}")).isSameAs(source);

      migration.finish();
      assertThat(cluster.owner("{lane}")).isSameAs(migration.target());
      assertThat(migration.target().command("MGET", "{lane}a", "{lane}b")).isEqualTo("1\n2");
    }
  }

  @Test
  @Tag("soak")
  void aLaggingReplicaTakesOverOnDemandAndItsOldPrimaryAfterACrash(@TempDir Path dir) {
    try (RedisCluster cluster = RedisCluster.startWithReplicas(dir)) {
      RedisServer first = cluster.owner("key");
      RedisServer second = cluster.replica("key");
      second.stallReplication();
      first.command("SET", "key", "lost");
      assertThat(cluster.failover("key")).isSameAs(second);
      second.resumeReplication();
      assertThat(second.command("GET", "key")).isEmpty();

      await().until(first::replicating);
      second.kill();
      assertThat(cluster.awaitOwnerOtherThan("key", second)).isSameAs(first);
    }
  }
}
