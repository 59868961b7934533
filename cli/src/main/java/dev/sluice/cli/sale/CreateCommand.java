package dev.sluice.cli.sale;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.admin.sheet.StockSheet;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Problem;
import dev.sluice.common.runtime.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "create",
    description =
        "Create a sale from a JSON file or from options, or replace one that has not started.",
    footer = {
      "",
      "Options overrule the file. Defaults: 1 unit a buyer, a hold of 600 s (3600 s at most), 1 lane.",
      "",
      "  sluice sale create drop --starts-at now --item shoe-42=500 --item shoe-43=300",
      "  sluice sale create drop --starts-at 2027-03-01T20:00:00+08:00 --items stock.csv",
      "  sluice sale create drop drop.json",
      "",
      "where drop.json is {\"starts_at\": \"now\", \"items\": [{\"sku\": \"shoe-42\", \"stock\": 500}]}"
    })
final class CreateCommand implements Runnable {
  private final Settings settings;
  private final Terminal terminal;

  @Mixin private Target sale = new Target();

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "The sale as JSON, or - for standard input.")
  private @Nullable Path file;

  @Option(
      names = "--items",
      paramLabel = "CSV",
      description = "A sheet with the columns sku, stock and optionally limit_per_buyer.")
  private @Nullable Path sheet;

  @Option(names = "--item", paramLabel = "SKU=STOCK", description = "One item. Repeatable.")
  private List<String> items = new ArrayList<>();

  @Mixin private RuleOptions rules = new RuleOptions();

  @Option(
      names = "--lanes",
      paramLabel = "N",
      description =
          "Slices that spread the sale over Redis nodes and workers. Fixed once it starts.")
  private @Nullable Integer lanes;

  CreateCommand(Settings settings, Terminal terminal) {
    this.settings = settings;
    this.terminal = terminal;
  }

  @Override
  public void run() {
    String path = sale.path();
    JsonNode body = body();
    AdminClient admin = new AdminClient(settings);
    sale.show(
        terminal.awaiting("Building the gates", () -> admin.call("PUT", path, body)), terminal);
  }

  private JsonNode body() {
    ObjectNode body = file == null ? Json.object() : SaleFile.read(file);
    body.setAll(rules.json());
    if (lanes != null) {
      body.put("lanes", lanes);
    }
    if (sheet != null || !items.isEmpty()) {
      ArrayNode array = body.putArray("items");
      if (sheet != null) {
        addRows(sheet, array);
      }
      items.forEach(item -> array.add(RuleOptions.item("--item", item, "stock")));
    }
    if (file == null && !(body.has("items") && body.has("starts_at"))) {
      throw Failure.cannotRun(
          "Give a JSON file, or --starts-at with --item or --items. See `sluice sale create --help`.");
    }
    return body;
  }

  private static void addRows(Path sheet, ArrayNode array) {
    if (!Files.isRegularFile(sheet) || !Files.isReadable(sheet)) {
      throw Failure.cannotRun("Cannot read " + sheet + ": --items takes a CSV file.");
    }
    try {
      StockSheet.read(sheet).forEach(item -> array.add(item.json()));
    } catch (Problem e) {
      throw Failure.cannotRun(sheet + ": " + e.detail());
    }
  }
}
