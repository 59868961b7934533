package dev.sluice.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.runtime.Keys;
import dev.sluice.local.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsageTest {
  private static Run sluice(String line) {
    return Run.sluice(Map.of(), line.split(" "));
  }

  @Test
  void everyCommandHasHelpAndIsInTheReference() throws IOException {
    String reference =
        Files.readString(Path.of(System.getProperty("sluice.home"), "docs/reference.md"));
    List<String> commands = subcommands("");
    assertThat(commands).contains("dev", "worker", "sale create", "dead-letters resend");
    for (String command : commands) {
      assertThat(sluice(command + " --help").text()).startsWith("Usage: sluice " + command);
      assertThat(reference).contains("`" + command);
    }
  }

  private static List<String> subcommands(String parent) {
    return sluice(parent + "--help")
        .text()
        .lines()
        .dropWhile(line -> !line.equals("Commands:"))
        .takeWhile(line -> !line.isEmpty())
        .filter(line -> line.matches("  \\S.*"))
        .map(line -> parent + line.strip().split(" ")[0])
        .flatMap(name -> Stream.concat(Stream.of(name), subcommands(name + " ").stream()))
        .toList();
  }

  @Test
  void misuseIsOneLineThatPointsToHelp() {
    sluice("docter").fails(2, "'docter'", "doctor", "`sluice --help`");
    assertThat(sluice("sale").exits(2).out()).contains("Commands:");
    sluice("sale show").fails(2, "SALE", "`sluice sale show --help`");
    sluice("sale restock drop shoe many").fails(2, "'many'");
    sluice("sale create drop --item shoe=5").fails(2, "--starts-at");
    sluice("sale create drop --starts-at now --item shoe").fails(2, "SKU=N");
    sluice("sale create drop /no/such.json").fails(2, "/no/such.json", "no such file");
    sluice("sale edit drop").fails(2, "what to change");
    sluice("dead-letters resend").fails(2, "--all");
  }

  @Test
  void aMissingOrBadSettingIsNamed() {
    sluice("sale list").fails(2, "SLUICE_ADMIN_KEY");
    sluice("migrate").fails(2, "SLUICE_", "is not set");
    sluice("reconcile").fails(2, "SLUICE_", "is not set");
    Run.sluice(Map.of("SLUICE_LOG_LEVEL", "loud"), "migrate").fails(2, "SLUICE_LOG_LEVEL");
    Run.sluice(Map.of("SLUICE_ADMIN_URL", "admin:8081"), "sale", "list")
        .fails(2, "SLUICE_ADMIN_URL");
  }

  @Test
  void aRestockThatMayHaveHappenedSaysHowToRepeatIt() {
    String nobody = "http://127.0.0.1:" + Ports.free();
    Map<String, String> settings =
        Map.of("SLUICE_ADMIN_URL", nobody, "SLUICE_ADMIN_KEY", Keys.generate());
    Run.sluice(settings, "sale", "restock", "drop", "shoe", "5")
        .fails(2, nobody, "SLUICE_ADMIN_URL", "--key");
  }

  @Test
  void bashCompletesCommandsAndOptions(@TempDir Path dir) throws Exception {
    Path script = Files.writeString(dir.resolve("completion"), sluice("completion").text());
    String complete =
        """
        source "$0"; COMP_WORDS=(sluice "$@"); COMP_CWORD=$#; COMP_LINE="sluice $*"
        _complete_sluice; echo "${COMPREPLY[*]}"
        """;
    assertThat(
            Run.process(
                    new ProcessBuilder("bash", "-c", complete, script.toString(), "sale", "exp"))
                .text()
                .strip())
        .isEqualTo("export");
    assertThat(
            Run.process(
                    new ProcessBuilder(
                        "bash", "-c", complete, script.toString(), "reconcile", "--dr"))
                .text()
                .strip())
        .isEqualTo("--dry-run");
  }
}
