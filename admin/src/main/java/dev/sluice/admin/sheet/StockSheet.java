package dev.sluice.admin.sheet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Names;
import dev.sluice.common.model.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads a sale's items from CSV: {@code sku}, {@code stock} and optionally {@code limit_per_buyer}.
 */
public final class StockSheet {
  private static final Pattern SKU = Pattern.compile("(item|product|variant)?skus?(id|code)?");
  private static final Pattern STOCK = Pattern.compile("stocks?");
  private static final Pattern QUANTITY = Pattern.compile("quantity|qty|units|inventory");
  private static final Pattern LIMIT =
      Pattern.compile("limit|(limit|max)?per(buyer|customer|user|person)(limit)?");
  private static final Pattern LIKE_LIMIT = Pattern.compile(".*limit.*|max.*|.*perbuyer.*");
  private static final int NONE = Integer.MAX_VALUE;

  /** An item. A {@code limit} of 0 means that it has none of its own. */
  public record Item(String sku, int stock, int limit) {
    /** As a sale's body has it. */
    public ObjectNode json() {
      ObjectNode json = Json.object().put("sku", sku).put("stock", stock);
      return limit > 0 ? json.put("limit_per_buyer", limit) : json;
    }
  }

  private record Columns(int sku, int stock, int limit, int width) {}

  private final Columns columns;
  private final char separator;
  private final List<Item> items = new ArrayList<>();
  private final Map<String, Row> rows = new HashMap<>();

  private StockSheet(Columns columns, char separator) {
    this.columns = columns;
    this.separator = separator;
  }

  /** Other columns are ignored. A file of just SKUs and stock, in that order, needs no header. */
  public static List<Item> read(Path file) {
    Sheet.Top top = Sheet.top(file, row -> !row.columns(SKU).isEmpty());
    Row header = top.header();
    StockSheet sheet =
        new StockSheet(header == null ? bare(top.rows().get(0)) : columns(header), top.separator());
    Sheet.forEach(file, top, sheet::add);
    if (sheet.items.isEmpty()) {
      throw Problem.invalid("The file has a header but no items.");
    }
    return List.copyOf(sheet.items);
  }

  private static Columns bare(Row first) {
    if (first.cells().size() != 2 || first.cell(1).chars().noneMatch(Character::isDigit)) {
      throw missing(first, "sku");
    }
    return new Columns(0, 1, NONE, 2);
  }

  private static Columns columns(Row header) {
    int stock = column(header, header.columns(STOCK).isEmpty() ? QUANTITY : STOCK, "stock");
    if (stock == NONE) {
      throw missing(header, "stock");
    }
    int limit = column(header, LIMIT, "limit");
    List<Integer> alike = header.columns(LIKE_LIMIT);
    if (limit == NONE && !alike.isEmpty()) {
      throw header.problem(
          "the column "
              + Names.quote(header.cell(alike.get(0)))
              + " may be a limit. Name it 'limit_per_buyer' if it is, and remove it if not.");
    }
    return new Columns(column(header, SKU, "SKU"), stock, limit, header.cells().size());
  }

  private static int column(Row header, Pattern names, String field) {
    List<Integer> found = header.columns(names);
    if (found.size() > 1) {
      throw header.problem(
          String.format(
              "both %s and %s could be the %s. Remove one.",
              Names.quote(header.cell(found.get(0))),
              Names.quote(header.cell(found.get(1))),
              field));
    }
    return found.isEmpty() ? NONE : found.get(0);
  }

  private static Problem missing(Row row, String column) {
    return row.problem(
        String.format(
            "no column is named '%s'. The header should be sku,stock or sku,stock,limit_per_buyer;"
                + " the row has %s.",
            column, row.quoted()));
  }

  private void add(Row row) {
    row.checkWidth(columns.width());
    if (row.saysTotal(columns.sku()) || (row.cell(columns.sku()).isEmpty() && row.saysTotal(0))) {
      checkTotal(row);
      return;
    }
    String sku = Values.name(row, columns.sku(), "SKU");
    Row earlier = rows.putIfAbsent(sku, row);
    if (earlier != null) {
      throw row.problem(
          "the SKU " + Names.quote(sku) + " is also in row " + earlier.number() + ".");
    }
    if (items.size() == Bounds.ITEMS) {
      throw row.problem("a sale has at most " + Bounds.ITEMS + " items.");
    }
    items.add(new Item(sku, stock(row), limit(row)));
  }

  private void checkTotal(Row row) {
    long sum = items.stream().mapToLong(Item::stock).sum();
    if (stock(row) != sum) {
      throw row.problem(
          "it looks like a row of totals, but the stock above it adds up to "
              + sum
              + ". Delete it.");
    }
  }

  private int stock(Row row) {
    return Values.count(row, columns.stock(), "stock", Bounds.STOCK, separator);
  }

  private int limit(Row row) {
    if (row.cell(columns.limit()).isEmpty()) {
      return 0;
    }
    int limit = Values.count(row, columns.limit(), "limit", Bounds.UNITS_PER_BUYER, separator);
    if (limit == 0) {
      throw row.problem("a limit of 0 would let nobody buy. Leave the cell empty for no limit.");
    }
    return limit;
  }
}
