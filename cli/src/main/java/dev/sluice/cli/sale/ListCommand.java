package dev.sluice.cli.sale;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.model.Json;
import dev.sluice.common.runtime.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List sales.")
final class ListCommand implements Runnable {
  private final Settings settings;
  private final Terminal terminal;

  @Option(
      names = "--state",
      paramLabel = "STATE",
      description = "Only scheduled, open, paused, sold_out, ended or archived ones.")
  private @Nullable String state;

  @Option(
      names = "--search",
      paramLabel = "TEXT",
      description = "Only those whose id has this text.")
  private @Nullable String search;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  ListCommand(Settings settings, Terminal terminal) {
    this.settings = settings;
    this.terminal = terminal;
  }

  @Override
  public void run() {
    ObjectNode all = Json.object();
    ArrayNode sales = all.putArray("sales");
    new AdminClient(settings)
        .each("/v1/sales", AdminClient.query("state", state, "q", search), "sales", sales::add);
    if (json) {
      terminal.json(all);
    } else if (sales.isEmpty()) {
      terminal.note(
          state == null && search == null
              ? "There are no sales. `sluice sale create` makes one."
              : "No sale matches.");
    } else {
      terminal.table(SaleTables.list(sales));
    }
  }
}
