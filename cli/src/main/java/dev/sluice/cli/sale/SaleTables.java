package dev.sluice.cli.sale;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.terminal.Table;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;

/** Sales as people read them. */
final class SaleTables {
  private SaleTables() {}

  static Table rules(JsonNode sale) {
    long hold = sale.path("hold_seconds").asLong();
    JsonNode queued = sale.path("queued");
    return new Table()
        .row("Sale", sale.path("id"))
        .row("State", state(sale))
        .row("Starts", time(sale.path("starts_at")))
        .row("Ends", time(sale.path("ends_at")))
        .row("Limit", Table.count(sale.path("limit_per_buyer").asLong(), "unit") + " a buyer")
        .row(
            "Hold",
            hold == 0
                ? "none: confirmed at once"
                : hold
                    + " s, or up to "
                    + sale.path("max_hold_seconds").asLong()
                    + " s if extended")
        .row(
            "Allow list",
            sale.path("allow_list").asBoolean()
                ? Table.count(sale.path("allow_list_size").asLong(), "buyer")
                : "off")
        .row(
            "Stock", sale.path("show_stock").asBoolean() ? "shown to buyers" : "hidden from buyers")
        .row("Lanes", sale.path("lanes").asText())
        .row("Queued", queued.isNumber() ? Table.number(queued.asLong()) : "unknown");
  }

  static Table items(JsonNode sale) {
    Table table = new Table("SKU", "LIMIT", "STOCK", "AVAILABLE", "HELD", "CONFIRMED");
    for (JsonNode item : sale.path("items")) {
      table.row(
          item.path("sku"),
          item.path("limit_per_buyer"),
          item.path("stock"),
          item.path("available"),
          item.path("held"),
          item.path("confirmed"));
    }
    return table;
  }

  static Table list(Iterable<JsonNode> sales) {
    Table table =
        new Table("SALE", "STATE", "STARTS", "ENDS", "STOCK", "AVAILABLE", "HELD", "CONFIRMED");
    for (JsonNode sale : sales) {
      JsonNode units = sale.path("totals");
      table.row(
          sale.path("id"),
          state(sale),
          time(sale.path("starts_at")),
          time(sale.path("ends_at")),
          units.path("stock"),
          units.path("available"),
          units.path("held"),
          units.path("confirmed"));
    }
    return table;
  }

  private static String state(JsonNode sale) {
    String state = sale.path("state").asText();
    boolean hiddenPause = sale.path("paused").asBoolean() && state.equals("scheduled");
    return state
        + (hiddenPause ? ", paused" : "")
        + (sale.path("rehearsal").asBoolean() ? " (rehearsal)" : "");
  }

  /** To the second, in this machine's zone, in the form that the options take. */
  private static String time(JsonNode time) {
    return time.isTextual()
        ? DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
            Instant.parse(time.asText())
                .truncatedTo(ChronoUnit.SECONDS)
                .atZone(ZoneId.systemDefault()))
        : "never";
  }
}
