package dev.sluice.admin.sheet;

import dev.sluice.common.model.Names;
import dev.sluice.common.model.Problem;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A row that is not blank, numbered as a spreadsheet numbers it. Its cells are trimmed. */
record Row(long number, List<String> cells) {
  private static final Pattern NOT_A_WORD = Pattern.compile("\\(.*\\)|[^\\p{L}\\p{N}]");
  private static final Pattern TOTAL = Pattern.compile("(grand|sub)?totals?|sum");

  /** A column's name without its case, punctuation or a remark in brackets. */
  static String key(String name) {
    return NOT_A_WORD.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  /** The cell, which is empty where the row stops short. */
  String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }

  /** The columns whose cells, read as column names, match. */
  List<Integer> columns(Pattern keys) {
    return IntStream.range(0, cells.size())
        .filter(column -> keys.matcher(key(cells.get(column))).matches())
        .boxed()
        .toList();
  }

  boolean saysTotal(int column) {
    return TOTAL.matcher(key(cell(column))).matches();
  }

  /** Refuses a row that a separator inside a value has pushed out of its columns. */
  void checkWidth(int columns) {
    if (cells.size() > columns) {
      throw problem(
          String.format(
              "there are %d cells, but the table has %d. Put quotes around a value that has a comma,"
                  + " a semicolon or a tab in it.",
              cells.size(), columns));
    }
  }

  String quoted() {
    return cells.stream().limit(12).map(Names::quote).collect(Collectors.joining(", "));
  }

  Problem problem(String cause) {
    return Problem.invalid("Row " + number + ": " + cause);
  }
}
