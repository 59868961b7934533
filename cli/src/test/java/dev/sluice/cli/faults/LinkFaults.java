package dev.sluice.cli.faults;

import dev.sluice.cli.rehearse.check.Loss;
import dev.sluice.local.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The network between each role and each store. */
final class LinkFaults {
  private LinkFaults() {}

  static List<Fault> all() {
    List<Fault> faults = new ArrayList<>();
    for (Part role : Part.ROLES) {
      for (Part store : role.stores()) {
        faults.add(cutting(role, store, "silently", Link::cutSilently));
        faults.add(cutting(role, store, "with a reset", Link::cutWithReset));
      }
    }
    faults.add(
        Fault.of("a script's reply to a gateway lost", LinkFaults::loseClaims, Part.GATEWAY));
    faults.add(
        Fault.of(
            "Kafka's acknowledgement to a gateway lost",
            LinkFaults::loseAcknowledgement,
            Part.GATEWAY));
    return faults;
  }

  private static Fault cutting(Part role, Part store, String manner, Consumer<Link> how) {
    String name = "link from " + role + " to " + store + " cut " + manner;
    return role == Part.ADMIN && store == Part.KAFKA
        ? Fault.of(name, scene -> cutDuringRepair(scene, how), role, Part.REDIS)
            .losing(Loss.REDIS_CLAIMS)
            .that(Fault.Trait.NEEDS_AUDIT)
        : Fault.of(name, scene -> cut(scene, role, store, how), role);
  }

  /** An admin needs Kafka only when its audit rebuilds a gate, so it is given cause for that. */
  private static boolean cutDuringRepair(Scene scene, Consumer<Link> how) {
    if (!RedisFaults.deleteRecords(scene)) {
      return false;
    }
    CompletableFuture<?> audit =
        CompletableFuture.runAsync(
            () -> scene.rig().audit(scene.ample(), false), job -> new Thread(job).start());
    boolean fired = cut(scene, Part.ADMIN, Part.KAFKA, how);
    // Another fault of the wave may fail this audit. The round runs audits until one is clean.
    audit.exceptionally(failure -> null).join();
    return fired;
  }

  private static boolean cut(Scene scene, Part role, Part store, Consumer<Link> how) {
    Link link = scene.servers().link(role, store);
    long before = link.faultsFired();
    how.accept(link);
    try {
      boolean fired = Waiting.within(10, () -> link.faultsFired() > before);
      scene.linger();
      return fired;
    } finally {
      link.heal();
    }
  }

  private static boolean loseClaims(Scene scene) {
    return loseReply(
        scene.servers().link(Part.GATEWAY, Part.REDIS),
        "buyer-",
        scene.pick(List.of(Link.Fault.values())));
  }

  private static boolean loseAcknowledgement(Scene scene) {
    return loseReply(
        scene.servers().link(Part.GATEWAY, Part.KAFKA),
        "buyer-",
        scene.pick(List.of(Link.Fault.values())));
  }

  static boolean loseReply(Link link, String request, Link.Fault how) {
    long before = link.faultsFired();
    link.loseReplyTo(request, how);
    try {
      return Waiting.within(10, () -> link.faultsFired() > before);
    } finally {
      link.heal();
    }
  }
}
