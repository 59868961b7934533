package dev.sluice.common.model;

import com.google.common.base.Ascii;
import java.util.regex.Pattern;

/** The rules for sale ids, SKUs, buyers, references and keys. */
public final class Names {
  private static final Pattern SALE_ID =
      Pattern.compile("(?!\\.{1,2}$)[a-z0-9._-]{1," + Bounds.SALE_ID_LENGTH + "}");

  private Names() {}

  /** Returns the id if it is legal. A lone "." or ".." cannot be said in a URL. */
  public static String saleId(String id) {
    if (!SALE_ID.matcher(id).matches()) {
      throw Problem.invalid("A sale id is 1 to 64 of a-z, 0-9, '.', '_' and '-'.");
    }
    return id;
  }

  /** Returns the value if it is legal, and otherwise throws a problem that names the field. */
  public static String check(String field, String value) {
    int characters = 0;
    for (int i = 0; i < value.length() && characters <= Bounds.NAME_LENGTH; characters++) {
      int c = value.codePointAt(i);
      if (Character.isISOControl(c)) {
        throw Problem.invalid(String.format("%s has the control character U+%04X.", field, c));
      }
      if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
        throw Problem.invalid(String.format("%s has the lone surrogate U+%04X.", field, c));
      }
      i += Character.charCount(c);
    }
    if (characters == 0 || characters > Bounds.NAME_LENGTH) {
      throw Problem.invalid(field + " must be 1 to " + Bounds.NAME_LENGTH + " characters long.");
    }
    if (Character.isSpaceChar(value.charAt(0))
        || Character.isSpaceChar(value.charAt(value.length() - 1))) {
      throw Problem.invalid(field + " starts or ends with a space.");
    }
    return value;
  }

  /** Quotes a user's text for a message, cut short if it is long. */
  public static String quote(String text) {
    return "'" + Ascii.truncate(text, Bounds.NAME_LENGTH, "...") + "'";
  }
}
