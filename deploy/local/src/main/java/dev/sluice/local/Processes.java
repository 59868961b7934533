package dev.sluice.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@link ProcessHandle} lacks: signals by name, whole trees, and sessions. */
final class Processes {
  private static final Duration GRACE = Duration.ofSeconds(60);

  /** macOS has no setsid program, but it has Perl. Both keep the process id. */
  private static final List<String> NEW_SESSION =
      Programs.find("setsid")
          .map(setsid -> List.of(setsid.toString()))
          .or(
              () ->
                  Programs.find("perl")
                      .map(
                          perl ->
                              List.of(
                                  perl.toString(),
                                  "-MPOSIX",
                                  "-e",
                                  "setsid; exec {$ARGV[0]} @ARGV or die \"$ARGV[0]: $!\\n\"",
                                  "--")))
          .orElse(List.of());

  private Processes() {}

  /**
   * The command, changed to run in a session of its own, where a terminal's Ctrl-C does not reach.
   */
  static List<String> detached(List<String> command) {
    return concat(NEW_SESSION, command);
  }

  static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  /** Runs a quick command. Empty if it fails or does not exist. */
  static Optional<String> output(List<String> command) {
    try {
      Process process = new ProcessBuilder(detached(command)).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return process.onExit().join().exitValue() == 0 ? Optional.of(output) : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Freezes the root first, so that it cannot fork behind the list of its descendants. */
  static List<ProcessHandle> pause(ProcessHandle root) {
    signal("STOP", List.of(root));
    List<ProcessHandle> tree = tree(root);
    signal("STOP", tree.subList(1, tree.size()));
    return tree;
  }

  static void resume(ProcessHandle root) {
    signal("CONT", tree(root));
  }

  static void kill(ProcessHandle root) {
    killAll(pause(root));
  }

  /**
   * Asks the root to end, and kills whatever is left of its tree when it has, or has taken too
   * long.
   */
  static void stop(ProcessHandle root, String signal) {
    List<ProcessHandle> tree = tree(root);
    signal("CONT", tree);
    signal(signal, List.of(root));
    if (!Poll.within(GRACE, () -> !alive(root))) {
      kill(root);
    }
    killAll(tree);
  }

  /**
   * Unlike {@link ProcessHandle#isAlive}, false for a zombie, which a container's init may never
   * reap.
   */
  static boolean alive(ProcessHandle process) {
    try {
      String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"), ISO_8859_1);
      return process.isAlive() && !stat.startsWith(") Z", stat.lastIndexOf(')'));
    } catch (IOException e) {
      return process.isAlive();
    }
  }

  private static void killAll(List<ProcessHandle> processes) {
    processes.forEach(ProcessHandle::destroyForcibly);
    Poll.until(
        "the processes " + processes + " are gone",
        () -> processes.stream().noneMatch(Processes::alive));
  }

  private static List<ProcessHandle> tree(ProcessHandle root) {
    return root.isAlive()
        ? Stream.concat(Stream.of(root), root.descendants()).toList()
        : List.of(root);
  }

  /** A process may end at any moment, so a signal that finds nobody is no failure. */
  private static void signal(String name, List<ProcessHandle> processes) {
    List<String> ids =
        processes.stream().filter(ProcessHandle::isAlive).map(p -> Long.toString(p.pid())).toList();
    if (!ids.isEmpty()) {
      output(concat(List.of("/bin/sh", "-c", "kill -s \"$@\"", "sh", name), ids));
    }
  }
}
