package dev.sluice.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A Markdown table. Figures that were not measured are NaN, and show as a blank. */
final class Table {
  private final List<String> lines = new ArrayList<>();

  /** The first {@code textColumns} are set to the left, and the rest to the right. */
  Table(int textColumns, List<String> headings) {
    row(headings);
    row(
        IntStream.range(0, headings.size())
            .mapToObj(column -> column < textColumns ? "---" : "--:")
            .toList());
  }

  static String number(double value) {
    return Double.isFinite(value)
        ? String.format(Locale.ROOT, Math.abs(value) < 100 ? "%.1f" : "%,.0f", value)
        : "";
  }

  static String whole(double value) {
    return Double.isFinite(value) ? String.format(Locale.ROOT, "%,.0f", value) : "";
  }

  void row(String... cells) {
    row(List.of(cells));
  }

  void row(List<String> cells) {
    lines.add("| " + String.join(" | ", cells) + " |\n");
  }

  /** The table as a section, or nothing if it has no rows. */
  String section(String heading, String introduction) {
    return lines.size() == 2
        ? ""
        : "### " + heading + "\n\n" + introduction + "\n\n" + String.join("", lines) + "\n";
  }
}
