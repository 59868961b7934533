package dev.sluice.admin.sheet;

import dev.sluice.common.model.Names;
import dev.sluice.common.model.Problem;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a file keeps its buyers: the top of the file, the column, and the table's width. */
record BuyerColumn(Sheet.Top top, int index, int width) {
  private static final String PEOPLE = "(buyer|user|customer|member|account|client|shopper)";
  private static final Pattern BUYER = Pattern.compile("buyers?(ids?)?");
  private static final Pattern PERSON = Pattern.compile(PEOPLE + "s?(ids?)?|sub|uid");

  /** These mark a header too, but beside other columns they do not say which holds the buyers. */
  private static final Pattern HEADING =
      Pattern.compile(
          PERSON.pattern()
              + "|"
              + PEOPLE
              + "?(u?u?id|(user)?name|number|email(address)?|phone(number)?|mobile|login)s?|"
              + PEOPLE
              + "(no|code|key|ref)");

  /** Finds the column that is asked for, by name or by number from 1, or else the evident one. */
  static BuyerColumn find(Path file, @Nullable String asked) {
    if (asked == null || asked.isBlank()) {
      return evident(headed(file));
    }
    String column = asked.strip();
    return column.matches("\\d{1,9}")
        ? numbered(headed(file), Integer.parseInt(column))
        : named(file, column);
  }

  @Nullable String name() {
    Row header = top.header();
    return header == null ? null : header.cell(index);
  }

  private static BuyerColumn named(Path file, String name) {
    String key = Row.key(name);
    Pattern wanted = Pattern.compile(key.isEmpty() ? "(?!)" : Pattern.quote(key));
    Sheet.Top top = Sheet.top(file, row -> !row.columns(wanted).isEmpty());
    Row header = top.header();
    if (header == null) {
      Row widest = widest(Sheet.top(file, row -> false));
      throw widest.problem(
          "no column is named " + Names.quote(name) + ". The row has " + widest.quoted() + ".");
    }
    return only(top, header, header.columns(wanted));
  }

  private static BuyerColumn numbered(Sheet.Top top, int number) {
    Row header = top.header();
    Row widest = header == null ? widest(top) : header;
    int width = widest.cells().size();
    if (number < 1 || number > width) {
      throw widest.problem(
          "there is no column " + number + ". They count from 1 to " + width + ".");
    }
    if (header == null) {
      checkFirstIsBuyer(top.rows(), number - 1);
    }
    return new BuyerColumn(top, number - 1, header == null ? Integer.MAX_VALUE : width);
  }

  private static BuyerColumn evident(Sheet.Top top) {
    Row header = top.header();
    if (header == null) {
      Row widest = widest(top);
      if (widest.cells().size() > 1) {
        throw choose(widest);
      }
      checkFirstIsBuyer(top.rows(), 0);
      return new BuyerColumn(top, 0, 1);
    }
    List<Integer> columns = header.columns(BUYER);
    if (columns.isEmpty()) {
      columns = header.cells().size() == 1 ? List.of(0) : header.columns(PERSON);
    }
    return only(top, header, columns);
  }

  private static BuyerColumn only(Sheet.Top top, Row header, List<Integer> columns) {
    if (columns.size() != 1) {
      throw choose(header);
    }
    return new BuyerColumn(top, columns.get(0), header.cells().size());
  }

  /** What lies above a header is skipped, so it must not look like buyers. */
  private static Sheet.Top headed(Path file) {
    Sheet.Top top = Sheet.top(file, row -> !row.columns(HEADING).isEmpty());
    Row header = top.header();
    if (header == null || header.columns(HEADING).size() > 1) {
      return top;
    }
    List<Row> rows = top.rows();
    int at = rows.indexOf(header);
    if (at > 0 && isData(rows.get(at - 1), header)) {
      throw header.problem(
          header.quoted()
              + " could be a header below a title, or a buyer. Make the file's first row its header,"
              + " with 'buyer' over the buyers.");
    }
    return top;
  }

  private static boolean isData(Row above, Row header) {
    return above.number() + 1 == header.number()
        && above.cells().size() == header.cells().size()
        && (header.cells().size() > 1 || !above.cell(0).contains(" "));
  }

  /** Without a header that it knows, the first row may yet be a title or a column's name. */
  private static void checkFirstIsBuyer(List<Row> rows, int column) {
    if (rows.size() < 3) {
      return;
    }
    String first = rows.get(0).cell(column);
    List<String> rest = rows.stream().skip(1).map(row -> row.cell(column)).toList();
    Predicate<String> title = value -> value.contains(" ");
    Predicate<String> address = value -> value.contains("@");
    boolean unlike =
        (title.test(first)
                && rest.stream().noneMatch(title)
                && rows.get(1).number() > rows.get(0).number() + 1)
            || (first.chars().noneMatch(Character::isDigit)
                && rest.stream().allMatch(Values::isDigits))
            || (!address.test(first) && rest.stream().allMatch(address));
    if (unlike) {
      throw rows.get(0)
          .problem(
              Names.quote(first)
                  + " looks like a title or a column's name. If it is, delete it or give it as the"
                  + " column. If it is a buyer, add the header 'buyer' above it.");
    }
  }

  private static Row widest(Sheet.Top top) {
    return Collections.max(top.rows(), Comparator.comparing(row -> row.cells().size()));
  }

  private static Problem choose(Row row) {
    return row.problem(
        "it is not clear which column holds the buyers: "
            + row.quoted()
            + ". Give the column, by name or by number.");
  }
}
