package dev.sluice.cli.commands;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The release archive, unpacked away from the checkout. */
record Release(Path home) {
  static Release unpack(Path dir) throws IOException, InterruptedException {
    Path home = Files.createDirectories(dir.resolve("un packed"));
    Run.process(
            new ProcessBuilder(
                "tar",
                "-xzf",
                System.getProperty("sluice.archive"),
                "-C",
                home.toString(),
                "--strip-components=1"))
        .exits(0);
    return new Release(home);
  }

  /** The launcher with these words, run from the folder above the release. */
  ProcessBuilder sluice(Map<String, String> settings, String line) {
    List<String> words = new ArrayList<>(List.of(home.resolve("bin/sluice").toString()));
    words.addAll(List.of(line.split(" ")));
    return command(settings, words);
  }

  /** A line for bash, with the launcher on the path, in the C locale. */
  Run shell(String line) throws IOException, InterruptedException {
    Map<String, String> settings =
        Map.of("PATH", home.resolve("bin") + ":" + System.getenv("PATH"), "LC_ALL", "C");
    return Run.process(command(settings, List.of("bash", "-c", line)));
  }

  private ProcessBuilder command(Map<String, String> settings, List<String> words) {
    ProcessBuilder command = new ProcessBuilder(words).directory(home.getParent().toFile());
    command.environment().putAll(settings);
    return command;
  }
}
