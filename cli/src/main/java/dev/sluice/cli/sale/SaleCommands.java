package dev.sluice.cli.sale;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.UrlEscapers;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.model.Json;
import dev.sluice.common.runtime.Settings;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sluice sale}, with those of its commands that are a single call. */
@Command(
    name = "sale",
    description = "Create, change and read sales through the admin API.",
    footer = {
      "",
      "Calls SLUICE_ADMIN_URL (default http://127.0.0.1:8081) with SLUICE_ADMIN_KEY, or reads with",
      "SLUICE_VIEWER_KEY."
    })
public final class SaleCommands {
  private static final List<String> HELP_ORDER =
      List.of(
          "create", "list", "show", "edit", "pause", "resume", "restock", "allow", "export",
          "refund", "archive", "delete");

  private final Settings settings;
  private final Terminal terminal;

  private SaleCommands(Settings settings, Terminal terminal) {
    this.settings = settings;
    this.terminal = terminal;
  }

  public static CommandLine tree(Settings settings, Terminal terminal) {
    CommandLine sale =
        new CommandLine(new SaleCommands(settings, terminal))
            .addSubcommand(new CreateCommand(settings, terminal))
            .addSubcommand(new ListCommand(settings, terminal))
            .addSubcommand(new AllowCommand(settings, terminal))
            .addSubcommand(new ExportCommand(settings, terminal));
    for (String name : HELP_ORDER) {
      sale.addSubcommand(sale.getCommandSpec().removeSubcommand(name));
    }
    return sale;
  }

  @Command(name = "show", description = "Show a sale's rules, state and stock.")
  void show(@Mixin Target sale) {
    sale.show(new AdminClient(settings).get(sale.path()), terminal);
  }

  @Command(name = "edit", description = "Change a sale's window, limits or hold times.")
  void edit(
      @Mixin Target sale,
      @Mixin RuleOptions rules,
      @Option(
              names = "--item-limit",
              paramLabel = "SKU=N",
              description = "Units of this item that one buyer may have. Repeatable.")
          @Nullable List<String> limits) {
    ObjectNode change = rules.json();
    for (String limit : requireNonNullElse(limits, List.<String>of())) {
      change
          .withArrayProperty("items")
          .add(RuleOptions.item("--item-limit", limit, "limit_per_buyer"));
    }
    if (change.isEmpty()) {
      throw Failure.cannotRun("Say what to change. See `sluice sale edit --help`.");
    }
    patch(sale, change);
  }

  @Command(name = "pause", description = "Refuse new purchases. Holds can still be confirmed.")
  void pause(@Mixin Target sale) {
    patch(sale, Json.object().put("paused", true));
  }

  @Command(name = "resume", description = "Take purchases again after a pause.")
  void resume(@Mixin Target sale) {
    patch(sale, Json.object().put("paused", false));
  }

  @Command(name = "restock", description = "Add units of an item, or take unsold ones away.")
  void restock(
      @Mixin Target sale,
      @Parameters(index = "1", paramLabel = "SKU", description = "The item.") String sku,
      @Parameters(
              index = "2",
              paramLabel = "DELTA",
              description = "Units to add, such as 100, or to take away, such as -20.")
          int delta,
      @Option(
              names = "--key",
              paramLabel = "KEY",
              description = "Repeats with the same key change the stock once (default: a new key).")
          @Nullable String key) {
    String once = key == null ? UUID.randomUUID().toString() : key;
    if (!once.matches("[!#-~]{1,128}")) {
      throw Failure.cannotRun("--key must be 1 to 128 ASCII characters, without spaces or quotes.");
    }
    AdminClient admin = new AdminClient(settings);
    JsonNode change = Json.object().put("sku", sku).put("delta", delta);
    JsonNode changed;
    try {
      changed =
          admin.json(
              admin.send(
                  admin
                      .request("POST", sale.path() + "/stock", change)
                      .header("Idempotency-Key", once)));
    } catch (Failure e) {
      throw e.status() == Failure.REFUSED
          ? e
          : Failure.cannotRun(
              e.getMessage()
                  + " Repeat with --key "
                  + once
                  + " so that the stock changes only once.");
    }
    sale.show(changed, terminal);
  }

  @Command(
      name = "refund",
      description = "Refund a reservation. Moving the money is the shop's job.")
  void refund(
      @Mixin Target sale,
      @Parameters(index = "1", paramLabel = "RESERVATION", description = "The reservation's id.")
          String id,
      @Option(
              names = "--restock",
              required = true,
              arity = "1",
              paramLabel = "true|false",
              description = "Whether its units go back on sale, or leave the stock.")
          boolean restock) {
    String path =
        sale.path() + "/reservations/" + UrlEscapers.urlPathSegmentEscaper().escape(id) + "/refund";
    JsonNode reservation =
        new AdminClient(settings).call("POST", path, Json.object().put("restock", restock));
    sale.report(reservation, "Reservation " + id + " is refunded.", terminal);
  }

  @Command(
      name = "archive",
      description = "Free an ended sale's memory in Redis. The ledger keeps everything.")
  void archive(@Mixin Target sale) {
    sale.show(
        new AdminClient(settings).call("POST", sale.path() + "/archive", Json.object()), terminal);
  }

  @Command(name = "delete", description = "Delete a sale that has not started.")
  void delete(@Mixin Target sale) {
    AdminClient admin = new AdminClient(settings);
    admin.json(admin.send(admin.request(sale.path()).DELETE()));
    sale.report(
        Json.object().put("id", sale.id()).put("deleted", true),
        "Sale " + sale.id() + " is deleted.",
        terminal);
  }

  private void patch(Target sale, JsonNode change) {
    sale.show(new AdminClient(settings).call("PATCH", sale.path(), change), terminal);
  }
}
