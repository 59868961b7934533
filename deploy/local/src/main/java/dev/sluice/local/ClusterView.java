package dev.sluice.local;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one Redis Cluster node believes about all of them: its answer to {@code CLUSTER NODES}. */
record ClusterView(List<Member> members) {
  private static final Pattern LINE =
      Pattern.compile(
          "(?<id>\\w+) \\S*?:(?<port>\\d+)@\\S+ (?<flags>\\S+) (?<primary>\\S+) \\d+ \\d+ (?<epoch>\\d+) \\S+(?<slots>.*)");

  /** A slot or a range. Slots in migration are in brackets, and do not match. */
  private static final Pattern SLOTS = Pattern.compile(" (\\d+)(?:-(\\d+))?");

  record Member(String id, int port, String flags, String primaryId, long epoch, String slots) {
    boolean owns(int slot) {
      return SLOTS
          .matcher(slots)
          .results()
          .anyMatch(
              range ->
                  slot >= Integer.parseInt(range.group(1))
                      && slot
                          <= Integer.parseInt(
                              Objects.requireNonNullElse(range.group(2), range.group(1))));
    }

    boolean primary() {
      return flags.contains("master");
    }
  }

  static ClusterView of(RedisServer node) {
    return new ClusterView(
        node.command("CLUSTER", "NODES")
            .lines()
            .map(LINE::matcher)
            .filter(Matcher::matches)
            .map(
                line ->
                    new Member(
                        line.group("id"),
                        Integer.parseInt(line.group("port")),
                        line.group("flags"),
                        line.group("primary"),
                        Long.parseLong(line.group("epoch")),
                        line.group("slots")))
            .toList());
  }

  Member self() {
    return members.stream()
        .filter(member -> member.flags().contains("myself"))
        .findFirst()
        .orElseThrow();
  }

  Optional<Member> owner(int slot) {
    return members.stream().filter(member -> member.owns(slot)).findFirst();
  }

  long count(String flag) {
    return members.stream().filter(member -> member.flags().contains(flag)).count();
  }
}
