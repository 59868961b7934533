package dev.sluice.cli.faults;

import dev.sluice.local.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The network between each role and each store. */
final class LinkFaults {
  private LinkFaults() {}

  static List<Fault> all() {
    List<Fault> faults = new ArrayList<>();
    for (Part role : Part.ROLES) {
      for (Part store : role.stores()) {
        String name = "link from " + role + " to " + store + " cut ";
        faults.add(
            Fault.of(name + "silently", scene -> cut(scene, role, store, Link::cutSilently), role));
        faults.add(
            Fault.of(
                name + "with a reset", scene -> cut(scene, role, store, Link::cutWithReset), role));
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
