package dev.sluice.local;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The ways for root to run PostgreSQL, which refuses to be root, on a folder that only root can
 * reach.
 */
enum Unprivileged {
  /** For an ordinary user. */
  AS_IS(List.of()),

  /** Not root by name, yet still the owner of root's files. */
  USER_NAMESPACE(List.of("unshare", "-U")),

  /**
   * For containers, which mostly forbid user namespaces. The capability lets the user through
   * root's home, and the secure bit makes {@code access(2)} honour it.
   */
  NOBODY_WITH_ACCESS(
      List.of(
          "setpriv",
          "--reuid=65534",
          "--regid=65534",
          "--clear-groups",
          "--securebits=+no_setuid_fixup",
          "--inh-caps=-all,+dac_override",
          "--ambient-caps=+dac_override")),

  /** For containers that also withhold capabilities. Every parent folder must be open to others. */
  NOBODY(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));

  private final String prefix;

  Unprivileged(List<String> prefix) {
    this.prefix = String.join(" ", prefix);
  }

  /** The first way that works here for this folder. */
  static Unprivileged choose(Path dir) {
    if (!Processes.output(List.of("id", "-u")).orElse("").strip().equals("0")) {
      return AS_IS;
    }
    return Stream.of(USER_NAMESPACE, NOBODY_WITH_ACCESS, NOBODY)
        .filter(way -> way.reaches(dir))
        .findFirst()
        .orElseThrow(
            () ->
                new LocalStackException(
                    "PostgreSQL refuses to run as root, and neither unshare nor setpriv gives another user access to "
                        + dir
                        + ". Run as an ordinary user, or choose a data folder that others can reach."));
  }

  boolean reaches(Path dir) {
    return Processes.output(wrap(List.of("test", "-x", dir.toString()))).isPresent();
  }

  List<String> wrap(List<String> command) {
    return prefix.isEmpty() ? command : Processes.concat(List.of(prefix.split(" ")), command);
  }

  /** Gives the files to the user that PostgreSQL runs as: it insists on owning its data. */
  void handOver(Path root) {
    if (this == AS_IS) {
      return;
    }
    Integer user = this == USER_NAMESPACE ? 0 : 65534;
    if (!user.equals(Disk.io(() -> Files.getAttribute(root, "unix:uid")))) {
      Disk.tree(root)
          .forEach(
              path ->
                  Disk.io(
                      () -> Files.setAttribute(path, "unix:uid", user, LinkOption.NOFOLLOW_LINKS)));
    }
  }
}
