package dev.sluice.bench;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Bars for stored purchases and for refusals, as SVG. Each group has its own scale. */
final class Chart {
  private static final int WIDTH = 720;
  private static final int BAR_START = 180;
  private static final int LONGEST_BAR = 370;
  private static final int ROW = 28;

  private final StringBuilder shapes = new StringBuilder();
  private int top = 0;

  private Chart() {}

  /** Nothing if neither was measured. */
  static Optional<String> svg(Results results) {
    Chart chart = new Chart();
    chart.group("Purchases stored in PostgreSQL a second, one hot item", results, Workload.HOT);
    chart.group("Refusals a second, sold out", results, Workload.REFUSALS);
    String svg =
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" \
        font-family="system-ui, sans-serif" font-size="14" fill="#1f2937">
        <rect width="%1$d" height="%2$d" fill="#fff"/>
        %3$s</svg>
        """;
    return chart.top == 0
        ? Optional.empty()
        : Optional.of(String.format(Locale.ROOT, svg, WIDTH, chart.top + ROW / 2, chart.shapes));
  }

  private void group(String title, Results results, Workload workload) {
    List<Results.Series> bars =
        results.all.stream()
            .filter(series -> series.load().equals(workload.title))
            .sorted(Comparator.comparingDouble(Results.Series::rate).reversed())
            .toList();
    if (bars.isEmpty()) {
      return;
    }
    top += ROW;
    add("<text x=\"16\" y=\"%d\" font-weight=\"600\">%s</text>", top, title);
    top += ROW / 2;
    for (Results.Series bar : bars) {
      long length = Math.round(LONGEST_BAR * bar.rate() / bars.get(0).rate());
      String colour = bar.contender() == Contender.SLUICE ? "#0f766e" : "#9ca3af";
      add(
          "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>",
          BAR_START - 10, top + 15, bar.contender().title);
      add(
          "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"20\" fill=\"%s\"/>",
          BAR_START, top, length, colour);
      add(
          "<text x=\"%d\" y=\"%d\">%,.0f <tspan fill=\"#6b7280\">p99 %.0f ms</tspan></text>",
          BAR_START + length + 8, top + 15, bar.rate(), bar.median(Round::p99Millis));
      top += ROW;
    }
  }

  private void add(String format, Object... values) {
    shapes.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
