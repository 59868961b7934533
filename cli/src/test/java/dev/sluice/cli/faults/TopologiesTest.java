package dev.sluice.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.reconciler.Migration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A sale on each other way to set the stores up, with all roles in one process. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class TopologiesTest {
  @Test
  void aSaleOutlivesASentinelFailover() {
    try (Rig rig = new Rig(Topology.SENTINEL, Rig.QUICK_START).withServe().boot()) {
      assertThat(
              Round.quick(List.of("Sentinel: failover to a replica that lags"))
                  .run(rig)
                  .violations())
          .isEmpty();
    }
  }

  @Test
  void aSaleOutlivesASlotMigration() {
    try (Rig rig = new Rig(Topology.CLUSTER, Rig.QUICK_START).withServe().boot()) {
      assertThat(Round.quick(List.of("Cluster: a gate's slot migrated")).run(rig).violations())
          .isEmpty();
    }
  }

  @Test
  void rolesThatStartBeforeTheirStoresSellOverTlsWithPasswords() {
    try (Rig rig = new Rig(Topology.SECURE, Rig.QUICK_START).withServe()) {
      RoleProcess roles = rig.processes().get(0);
      roles.start();
      Waiting.until("the process is up", roles::healthy);
      rig.servers().start();
      assertThat(roles.ready()).as("ready before the migration").isFalse();
      Migration.run(rig.settings());
      roles.awaitReady();
      assertThat(Round.quick().run(rig).violations()).isEmpty();
    }
  }
}
