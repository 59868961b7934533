package dev.sluice.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.reconciler.Migration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

/** Stores and roles come up one by one, in a seeded order, and nothing is started twice. */
@Tag("soak")
class StartOrderTest {
  @RepeatedTest(2)
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void rolesAndStoresStartInAnyOrder(RepetitionInfo repetition) {
    long seed = Long.getLong("soak.seed", new Random().nextInt(1_000_000));
    try (Rig rig = new Rig(Topology.SECURE, Rig.QUICK_START).with(Part.ROLES)) {
      Map<String, Runnable> steps = new TreeMap<>();
      for (Part role : Part.ROLES) {
        RoleProcess process = rig.processes(role).get(0);
        steps.put(
            role.toString(),
            () -> {
              process.start();
              Waiting.until(process + " is up", process::healthy);
            });
      }
      steps.put("Redis", rig.servers().redis("any")::start);
      steps.put("Kafka", rig.servers().kafka()::start);
      steps.put("PostgreSQL", rig.servers().postgres()::start);
      List<String> order = new ArrayList<>(steps.keySet());
      Collections.shuffle(order, new Random(seed + repetition.getCurrentRepetition()));
      System.out.println("[soak] seed " + seed + ": starting " + order);
      order.forEach(step -> steps.get(step).run());
      Migration.run(rig.settings());
      rig.processes().forEach(RoleProcess::awaitReady);
      assertThat(Round.quick().run(rig).violations()).isEmpty();
    }
  }
}
