package dev.sluice.admin.sheet;

import com.google.common.base.CharMatcher;
import dev.sluice.common.model.Names;
import dev.sluice.common.model.Problem;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads names and counts from cells, and refuses those that a spreadsheet has damaged. */
final class Values {
  private static final Pattern REFORMATTED =
      Pattern.compile("\\d([.,]\\d+)?[eE]\\+\\d+|\\d+[.,]0+|\\d{1,3}([,\\u00a0\\u202f]\\d{3})+");
  private static final Pattern ERROR =
      Pattern.compile("#(N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL)!|NAME\\?|#{2,})");
  private static final Set<String> PLACEHOLDERS =
      Set.of("-", "--", "\u2013", "\u2014", "n/a", "N/A", "NULL", "NaN");
  private static final CharMatcher WIDE_DIGIT = CharMatcher.inRange('\uff10', '\uff19');
  private static final CharMatcher ODD_SPACE = CharMatcher.anyOf("\u00a0\u202f\u200b\ufeff");
  private static final Pattern GROUPED =
      Pattern.compile("[1-9]\\d{0,2}([ ',.\\u2019])\\d{3}(\\1\\d{3})*");
  private static final Pattern THREE_PLACES = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern NUMBER =
      Pattern.compile("\\d{1,12}([.,]\\d{1,15})?([eE]\\+?\\d{1,2})?");

  private Values() {}

  /** A SKU or a buyer. A letter and its separate accent are joined, as keyboards type them. */
  static String name(Row row, int column, String field) {
    String value = Cells.unguard(row.cell(column));
    if (value.isEmpty()) {
      throw row.problem("the " + field + " is empty. Fill it in, or delete the row.");
    }
    if (PLACEHOLDERS.contains(row.cell(column))) {
      throw row.problem(
          Names.quote(value)
              + " stands for a missing "
              + field
              + ". Fill it in, or delete the row.");
    }
    if (value.charAt(0) <= '9' && !isDigits(value)) {
      checkIntact(row, field, row.cell(column));
    }
    if (!CharMatcher.ascii().matchesAllOf(value)) {
      value = composed(row, field, value);
    }
    try {
      return Names.check(field, value);
    } catch (Problem e) {
      throw row.problem("the " + e.detail());
    }
  }

  static boolean isDigits(String value) {
    return !value.isEmpty() && CharMatcher.inRange('0', '9').matchesAllOf(value);
  }

  /** A whole number, however it is grouped or padded, unless it could mean two things. */
  static int count(Row row, int column, String field, int max, char separator) {
    String cell = row.cell(column);
    String what = "the " + field + " " + Names.quote(cell);
    String text = Normalizer.normalize(cell, Normalizer.Form.NFKC);
    if (THREE_PLACES.matcher(text).matches() && (separator != ',' || text.contains("."))) {
      throw row.problem(
          what + " could have a decimal mark or a thousands mark. Write it with digits only.");
    }
    if (GROUPED.matcher(text).matches()) {
      text = text.replaceAll("\\D", "");
    }
    if (NUMBER.matcher(text).matches()) {
      BigDecimal number = new BigDecimal(text.replace(',', '.'));
      if (number.scale() < 0) {
        throw row.problem(what + " may have been rounded. Write all of its digits.");
      }
      if (number.stripTrailingZeros().scale() <= 0 && number.doubleValue() <= max) {
        return number.intValueExact();
      }
    }
    throw row.problem(
        cell.isEmpty()
            ? "the " + field + " is empty."
            : what + " is not a whole number from 0 to " + max + ".");
  }

  private static void checkIntact(Row row, String field, String value) {
    if (REFORMATTED.matcher(value).matches()) {
      throw row.problem(
          String.format(
              "the %s %s was rewritten as a number by a spreadsheet, and may have lost digits."
                  + " Format the column as text and fill it again from its source.",
              field, Names.quote(value)));
    }
    if (ERROR.matcher(value).matches()) {
      throw row.problem("the " + field + " " + Names.quote(value) + " is a spreadsheet error.");
    }
  }

  private static String composed(Row row, String field, String value) {
    if (value.indexOf('\ufffd') >= 0) {
      throw row.problem("the " + field + " is not UTF-8 text. Save the file as \"CSV UTF-8\".");
    }
    if (ODD_SPACE.matchesAnyOf(value)) {
      throw row.problem(
          String.format(
              "the %s %s has a no-break or zero-width space in it. Type it again.",
              field, Names.quote(value)));
    }
    if (WIDE_DIGIT.matchesAllOf(value)) {
      throw row.problem(
          "the "
              + field
              + " "
              + Names.quote(value)
              + " is in full-width digits. Type it with 0-9.");
    }
    // Normalising also swaps some single characters for their twins, which would be another name.
    String composed = Normalizer.normalize(value, Normalizer.Form.NFC);
    return composed.length() < value.length() ? composed : value;
  }
}
