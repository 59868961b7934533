package dev.sluice.admin.sheet;

import com.google.common.base.CharMatcher;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes CSV for spreadsheets. A cell that one would run as a formula or rewrite as a number or a
 * date gets a leading apostrophe, and so does a cell that starts with one. A program gets every
 * value back by dropping one leading apostrophe.
 */
public final class Cells {
  private static final String GUARDED_STARTS = "=+-@'\t\r\n\uff1d\uff0b\uff0d\uff20";
  private static final CharMatcher NUMERIC =
      CharMatcher.anyOf("0123456789eE+-/.,:% ").precomputed();
  private static final CharMatcher QUOTED = CharMatcher.anyOf("\",;\t\r\n").precomputed();

  /** Excel shows a longer whole number with an exponent. */
  private static final int PLAIN_DIGITS = 11;

  private Cells() {}

  /** Appends one line, ending in CRLF. A null is an empty cell. */
  public static void row(StringBuilder out, List<? extends @Nullable String> cells) {
    for (int i = 0; i < cells.size(); i++) {
      if (i > 0) {
        out.append(',');
      }
      String cell = cells.get(i);
      if (cell != null) {
        String text = needsGuard(cell) ? "'" + cell : cell;
        if (QUOTED.matchesAnyOf(text)) {
          out.append('"').append(text.replace("\"", "\"\"")).append('"');
        } else {
          out.append(text);
        }
      }
    }
    out.append("\r\n");
  }

  /** Undoes the apostrophe, so that an export can be uploaded again. */
  static String unguard(String cell) {
    return cell.startsWith("'") && needsGuard(cell.substring(1)) ? cell.substring(1) : cell;
  }

  private static boolean needsGuard(String cell) {
    if (cell.isEmpty()) {
      return false;
    }
    char first = cell.charAt(0);
    if (Values.isDigits(cell)) {
      return cell.length() > PLAIN_DIGITS || (first == '0' && cell.length() > 1);
    }
    return GUARDED_STARTS.indexOf(first) >= 0 || (first <= '9' && NUMERIC.matchesAllOf(cell));
  }
}
