package dev.sluice.cli.sale;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.cli.terminal.ProgressBar;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.runtime.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "allow",
    description = "Replace a sale's allow list or add to it, and turn it on.",
    footer = {"", "`sluice sale edit SALE --no-allow-list` turns it off."})
final class AllowCommand implements Runnable {
  private final Settings settings;
  private final Terminal terminal;

  @Mixin private Target sale = new Target();

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "A CSV, or one buyer a line; - for standard input.")
  private Path file = Path.of("-");

  @Option(names = "--add", description = "Keep the buyers who are on the list.")
  private boolean add;

  @Option(
      names = "--column",
      paramLabel = "COLUMN",
      description = "The heading or number of the column that holds the buyers.")
  private @Nullable String column;

  @Option(names = "--dry-run", description = "Show counts and samples, and change nothing.")
  private boolean dryRun;

  AllowCommand(Settings settings, Terminal terminal) {
    this.settings = settings;
    this.terminal = terminal;
  }

  @Override
  public void run() {
    JsonNode result = upload();
    if (sale.json()) {
      terminal.json(result);
      return;
    }
    terminal.table(
        new Table()
            .row("Column", result.path("column").asText("the only one"))
            .row(
                "Samples",
                result
                    .path("samples")
                    .valueStream()
                    .map(JsonNode::asText)
                    .collect(Collectors.joining(", ")))
            .row(
                "In the file",
                Table.count(result.path("buyers").asLong(), "buyer")
                    + ", "
                    + Table.count(result.path("duplicates").asLong(), "duplicate")));
    terminal.line(
        dryRun
            ? "Nothing was changed."
            : "The allow list is on, with "
                + Table.count(result.path("total").asLong(), "buyer")
                + ".");
  }

  private JsonNode upload() {
    AdminClient admin = new AdminClient(settings);
    String path =
        sale.path() + "/allow-list" + AdminClient.query("column", column, "dry_run", dryRun);
    try (InputStream list = InputFile.open(file);
        ProgressBar bar = terminal.progress("Loading the list", file.toFile().length())) {
      return admin.json(
          admin.send(
              admin
                  .request(path)
                  .header("Content-Type", "text/csv")
                  .method(
                      add ? "POST" : "PUT",
                      BodyPublishers.ofInputStream(() -> bar.following(list)))));
    } catch (IOException e) {
      throw Failure.file("read", file, e);
    }
  }
}
