package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** CPU time in seconds, from Linux's /proc. */
final class Cpu {
  private static final double TICKS_A_SECOND = 100;

  /**
   * The place of utime among the fields after a process's name. stime, cutime and cstime follow.
   */
  private static final int TIMES = 11;

  private Cpu() {}

  /** Of a process and all its descendants, those that have ended included. */
  static double tree(ProcessHandle root) {
    return Stream.concat(Stream.of(root), root.descendants())
        .flatMap(process -> stat(Path.of("/proc/" + process.pid())).stream())
        .mapToDouble(stat -> seconds(stat, 4))
        .sum();
  }

  /** By thread name, without the numbers that tell the threads of a pool apart. */
  static Map<String, Double> threads(ProcessHandle process) throws IOException {
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid(), "task"))) {
      return threads
          .flatMap(thread -> stat(thread).stream())
          .collect(Collectors.toMap(Cpu::name, stat -> seconds(stat, 2), Double::sum));
    }
  }

  /** Nothing if the process or thread has just ended. */
  private static Optional<String> stat(Path dir) {
    try {
      return Optional.of(Files.readString(dir.resolve("stat"), ISO_8859_1));
    } catch (IOException ended) {
      return Optional.empty();
    }
  }

  private static String name(String stat) {
    return stat.substring(stat.indexOf('(') + 1, stat.lastIndexOf(')'))
        .replaceFirst("[-#\\d ]+$", "");
  }

  private static double seconds(String stat, int fields) {
    return Arrays.stream(stat.substring(stat.lastIndexOf(')') + 2).split(" "))
            .skip(TIMES)
            .limit(fields)
            .mapToLong(Long::parseLong)
            .sum()
        / TICKS_A_SECOND;
  }
}
