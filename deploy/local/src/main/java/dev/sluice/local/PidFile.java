package dev.sluice.local;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Notes which process serves a folder, so that the next run can stop one that was left behind: its
 * watchdog was killed too, or it is still shutting down.
 */
final class PidFile {
  /** A start time is worked out from the boot time, which moves when the clock is adjusted. */
  private static final long SLACK_MILLIS = 2_000;

  private static final Pattern NOTE = Pattern.compile("(\\d{1,18}) (\\d{1,18}) (.+)\n");

  private final Path file;

  PidFile(Path dir) {
    file = dir.resolve("pid");
  }

  void note(ProcessHandle process) {
    process
        .info()
        .startInstant()
        .ifPresent(
            start ->
                Disk.write(file, process.pid() + " " + start.toEpochMilli() + " " + file + "\n"));
  }

  /**
   * Stops the noted process. The start time guards against a reused id, and the path against a copy
   * of a folder whose original is in use.
   */
  void stopOrphan(String signal) {
    Matcher note = NOTE.matcher(Disk.read(file).orElse(""));
    if (note.matches() && note.group(3).equals(file.toString())) {
      long started = Long.parseLong(note.group(2));
      ProcessHandle.of(Long.parseLong(note.group(1)))
          .filter(
              process ->
                  process
                      .info()
                      .startInstant()
                      .filter(start -> Math.abs(start.toEpochMilli() - started) <= SLACK_MILLIS)
                      .isPresent())
          .ifPresent(orphan -> Processes.stop(orphan, signal));
    }
    clear();
  }

  void clear() {
    Disk.delete(file);
  }
}
