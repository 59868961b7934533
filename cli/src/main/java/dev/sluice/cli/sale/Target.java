package dev.sluice.cli.sale;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.terminal.Terminal;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The sale that a command is about, and the form of its answer. */
final class Target {
  @Parameters(index = "0", paramLabel = "SALE", description = "The sale's id.")
  private String id = "";

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  String id() {
    return id;
  }

  boolean json() {
    return json;
  }

  String path() {
    return AdminClient.path(id);
  }

  void report(JsonNode answer, String sentence, Terminal terminal) {
    if (json) {
      terminal.json(answer);
    } else {
      terminal.line(sentence);
    }
  }

  void show(JsonNode sale, Terminal terminal) {
    if (json) {
      terminal.json(sale);
      return;
    }
    terminal.table(SaleTables.rules(sale));
    terminal.line("");
    terminal.table(SaleTables.items(sale));
  }
}
