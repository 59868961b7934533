package dev.sluice.admin.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.sluice.common.model.Problem;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a UTF-8 file whose cells are separated by commas, semicolons or tabs. */
final class Sheet implements AutoCloseable {
  private static final int TOP_ROWS = 30;
  private static final int ROW_CHARACTERS = 1 << 20;
  private static final CharMatcher PADDING =
      CharMatcher.whitespace().or(CharMatcher.anyOf("\ufeff\u200b")).precomputed();
  private static final Pattern NOT_TEXT = Pattern.compile("PK\\x03\\x04|\\ufffd\\ufffd|.?\\x00");

  private final Text text;
  private final Iterator<CSVRecord> records;
  private long number;
  private boolean begun;

  private Sheet(Path file, char separator) throws IOException {

    CSVFormat format =
        CSVFormat.RFC4180.builder().setDelimiter(separator).setIgnoreSurroundingSpaces(true).get();
    text = new Text(new InputStreamReader(Files.newInputStream(file), UTF_8));
    records = format.parse(text).iterator();
  }

  /** The first rows of a file, among which its header is, and the separator that it uses. */
  record Top(char separator, List<Row> rows, @Nullable Row header) {
    private long splitRows() {
      return rows.stream().filter(row -> row.cells().size() > 1).count();
    }
  }

  /** Takes the separator that shows a header, and failing that the one that splits most rows. */
  static Top top(Path file, Predicate<Row> isHeader) {
    Top best =
        Stream.of(',', ';', '\t')
            .map(separator -> top(file, separator, isHeader))
            .max(
                Comparator.comparing((Top top) -> top.header() != null)
                    .thenComparing(Top::splitRows)
                    .thenComparing(top -> top.rows().size()))
            .orElseThrow();
    if (best.rows().isEmpty()) {
      forEach(file, best, row -> {}); // Reports why the first row cannot be read, if there is one.
      throw Problem.invalid("The file is empty.");
    }
    return best;
  }

  private static Top top(Path file, char separator, Predicate<Row> isHeader) {
    List<Row> rows = new ArrayList<>();
    try (Sheet sheet = new Sheet(file, separator)) {
      for (Row row = sheet.next(); row != null && rows.size() < TOP_ROWS; row = sheet.next()) {
        rows.add(row);
      }
    } catch (Problem e) {
      // Either this is the wrong separator, or reading the whole file meets the problem again.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Row header = rows.stream().filter(isHeader).findFirst().orElse(null);
    return new Top(separator, rows, header);
  }

  /** Gives each row below the header, but for the header's repeats in files that were joined. */
  static void forEach(Path file, Top top, Consumer<Row> action) {
    Row header = top.header();
    try (Sheet sheet = new Sheet(file, top.separator())) {
      for (Row row = sheet.next(); row != null; row = sheet.next()) {
        if (header == null
            || (row.number() > header.number() && !row.cells().equals(header.cells()))) {
          action.accept(row);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable Row next() throws IOException {
    while (hasRecord()) {
      String[] cells = records.next().values();
      number++;
      text.rowCharacters = 0;
      int width = 0;
      for (int i = 0; i < cells.length; i++) {
        cells[i] = PADDING.trimFrom(cells[i]);
        width = cells[i].isEmpty() ? width : i + 1;
      }
      if (width > 0 && !isWrapping(cells[0])) {
        begun = true;
        return new Row(number, Arrays.asList(cells).subList(0, width));
      }
    }
    return null;
  }

  private boolean hasRecord() throws IOException {
    try {
      return records.hasNext();
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CSVException) {
        throw unclosedQuote();
      }
      throw e.getCause();
    }
  }

  /** A code fence, or Excel's separator hint or a comment above the table. */
  private boolean isWrapping(String first) {
    return first.startsWith("```")
        || (!begun && (first.startsWith("# ") || first.startsWith("sep=")));
  }

  private Problem unclosedQuote() {
    return new Row(number + 1, List.of())
        .problem("a quote (\") is not closed, or text follows the closing quote.");
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  /** Drops the byte-order mark, and stops a row from filling the heap. */
  private final class Text extends FilterReader {
    private boolean started;
    private int rowCharacters;

    Text(Reader in) {
      super(in);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int read = in.read(buffer, offset, length);
      if (!started && read > 0) {
        started = true;
        if (NOT_TEXT.matcher(CharBuffer.wrap(buffer, offset, read)).lookingAt()) {
          throw Problem.invalid(
              "The file is not UTF-8 text; it may be a workbook or UTF-16. Save it as \"CSV UTF-8\".");
        }
        if (buffer[offset] == '\ufeff') {
          buffer[offset] = ' ';
        }
      }
      rowCharacters += read;
      if (rowCharacters > ROW_CHARACTERS) {
        throw new Row(number + 1, List.of())
            .problem("it is over a million characters long. Is a quote (\") not closed?");
      }
      return read;
    }
  }
}
