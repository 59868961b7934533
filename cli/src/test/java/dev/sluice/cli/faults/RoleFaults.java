package dev.sluice.cli.faults;

import dev.sluice.cli.rehearse.check.Loss;
import dev.sluice.local.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Each role killed, and frozen and then thawed: at any moment, and at the worst ones. */
final class RoleFaults {
  private RoleFaults() {}

  static List<Fault> all() {
    List<Fault> faults = new ArrayList<>();
    for (Part role : Part.ROLES) {
      faults.add(
          Fault.of(role + " killed", scene -> kill(scene, victim(scene, role)), role)
              .that(Fault.Trait.PORTABLE));
      faults.add(
          Fault.of(role + " frozen", scene -> freeze(scene, role, victim(scene, role)), role)
              .that(Fault.Trait.PORTABLE));
      faults.add(inRebuild(role, "killed", RoleFaults::kill));
      faults.add(inRebuild(role, "frozen", (scene, victim) -> freeze(scene, role, victim)));
    }
    faults.add(inTransfer("killed", RoleFaults::kill));
    faults.add(inTransfer("frozen", (scene, victim) -> freeze(scene, Part.RECONCILER, victim)));
    return faults;
  }

  /** The one that has the most to do. */
  static RoleProcess victim(Scene scene, Part role) {
    List<RoleProcess> busy =
        scene.rig().processes(role).stream()
            .filter(
                process ->
                    switch (role) {
                      case RECONCILER -> process.metric("reconciler_leader") > 0;
                      case WORKER -> process.metric("worker_partitions") > 0;
                      default -> true;
                    })
            .toList();
    return scene.pick(busy.isEmpty() ? scene.rig().processes(role) : busy);
  }

  static boolean kill(Scene scene, RoleProcess victim) {
    boolean died = victim.kill();
    victim.start();
    return died;
  }

  /** A worker or a reconciler stays frozen until its peer has taken over, and wakes as a rival. */
  private static boolean freeze(Scene scene, Part role, RoleProcess victim) {
    victim.freeze();
    try {
      List<RoleProcess> peers = new ArrayList<>(scene.rig().processes(role));
      peers.remove(victim);
      boolean silent = !victim.healthy();
      if (role == Part.WORKER && !scene.brief()) {
        return silent
            && Waiting.within(30, () -> peers.get(0).metric("worker_partitions") == Rig.PARTITIONS);
      } else if (role == Part.RECONCILER && !scene.brief()) {
        return silent && Waiting.within(30, () -> peers.get(0).metric("reconciler_leader") > 0);
      }
      scene.linger();
      return silent;
    } finally {
      victim.thaw();
    }
  }

  /** Freezes the leader again and again, until it is caught with units withheld at a gate. */
  private static Fault inTransfer(String harmed, BiPredicate<Scene, RoleProcess> harm) {
    Predicate<Scene> strike =
        scene -> {
          RoleProcess victim = victim(scene, Part.RECONCILER);
          BooleanSupplier caught =
              () -> {
                victim.freeze();
                boolean stuck = false;
                try {
                  // An operator's cut withholds units too, but only for a moment.
                  stuck = withholding(scene) && !Waiting.within(1, () -> !withholding(scene));
                  return stuck;
                } finally {
                  if (!stuck) {
                    victim.thaw();
                  }
                }
              };
          return Waiting.within(15, caught) && harm.test(scene, victim);
        };
    return Fault.of(
        "reconciler " + harmed + " during a transfer", strike, Part.RECONCILER, Part.REDIS);
  }

  private static boolean withholding(Scene scene) {
    return IntStream.range(0, scene.scarce().offer().lanes())
        .mapToObj(lane -> scene.scarce().gates().key(lane, "meta"))
        .anyMatch(
            meta -> scene.servers().redis(meta).command("HEXISTS", meta, "withheld").equals("1"));
  }

  private static Fault inRebuild(Part role, String harmed, BiPredicate<Scene, RoleProcess> harm) {
    Predicate<Scene> strike =
        scene -> {
          RoleProcess victim = victim(scene, role);
          String meta = scene.key(scene.ample(), "meta");
          RedisServer redis = scene.servers().redis(meta);
          BooleanSupplier rebuilding =
              () -> redis.command("HGET", meta, "state").equals("building");
          redis.command("FLUSHALL");
          if (!Waiting.within(10, rebuilding)) {
            return false;
          }
          victim.freeze();
          if (rebuilding.getAsBoolean()) {
            return harm.test(scene, victim);
          }
          victim.thaw();
          return false;
        };
    return Fault.of(role + " " + harmed + " during a rebuild", strike, role, Part.REDIS)
        .losing(Loss.REDIS_CLAIMS);
  }
}
