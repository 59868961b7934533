package dev.sluice.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Rows in aligned columns. Numbers are grouped by thousands and stand to the right. */
public final class Table {
  private static final Pattern WIDE =
      Pattern.compile(
          "[\\p{IsHan}\\p{IsHangul}\\x{3000}-\\x{30ff}\\x{ff01}-\\x{ff60}\\x{1f300}-\\x{1faff}]");

  private final List<List<String>> rows = new ArrayList<>();
  private final BitSet numeric = new BitSet();

  /** A table with these headings, or with none. */
  public Table(String... headings) {
    if (headings.length > 0) {
      rows.add(List.of(headings));
    }
  }

  public static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** A number with its noun, such as "1 sale" or "2,000 sales". */
  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  /** Adds a row of texts, whole numbers and JSON values. A JSON null or gap is shown as a dash. */
  @CanIgnoreReturnValue
  public Table row(Object... cells) {
    List<String> row = new ArrayList<>();
    for (Object cell : cells) {
      Object value = cell instanceof JsonNode json ? plain(json) : cell;
      if (value instanceof Long || value instanceof Integer) {
        numeric.set(row.size());
        row.add(number(((Number) value).longValue()));
      } else {
        row.add(Terminal.harmless(value.toString()));
      }
    }
    rows.add(row);
    return this;
  }

  private static Object plain(JsonNode json) {
    if (json.isIntegralNumber()) {
      return json.longValue();
    }
    return json.isContainerNode() ? json.toString() : json.isMissingNode() ? "-" : json.asText("-");
  }

  List<String> lines() {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], width(row.get(i)));
      }
    }
    return rows.stream().map(row -> line(row, widths)).toList();
  }

  private String line(List<String> row, int[] widths) {
    StringJoiner line = new StringJoiner("  ");
    for (int i = 0; i < row.size(); i++) {
      String padding = " ".repeat(widths[i] - width(row.get(i)));
      line.add(numeric.get(i) ? padding + row.get(i) : row.get(i) + padding);
    }
    return line.toString().stripTrailing();
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length()) + (int) WIDE.matcher(text).results().count();
  }
}
