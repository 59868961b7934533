package dev.sluice.admin.sheet;

import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads an allow list: a CSV file, or one buyer a line. */
public final class BuyerList {
  private static final int SAMPLES = 5;

  /**
   * What was read. {@code buyers} counts repeats too, and {@code column} is the header of the
   * column that was read, if the file has one.
   */
  public record Summary(long buyers, @Nullable String column, List<String> samples) {}

  private final BuyerColumn column;
  private final Consumer<String> buyer;
  private final List<String> samples = new ArrayList<>();
  private long count;
  private @Nullable Row last;

  private BuyerList(BuyerColumn column, Consumer<String> buyer) {
    this.column = column;
    this.buyer = buyer;
  }

  /**
   * Streams the buyers. A {@link Problem} can come after some were given, so the caller keeps none
   * until this returns.
   *
   * @param column a header or a number from 1; null if the file makes it evident
   */
  public static Summary read(Path file, @Nullable String column, Consumer<String> buyer) {
    BuyerColumn found = BuyerColumn.find(file, column);
    BuyerList list = new BuyerList(found, buyer);
    Sheet.forEach(file, found.top(), list::add);
    return list.finish();
  }

  private void add(Row row) {
    row.checkWidth(column.width());
    String name = Values.name(row, column.index(), "buyer");
    if (++count > Bounds.ALLOW_LIST) {
      throw new Problem(
          Code.TOO_LARGE,
          "Row "
              + row.number()
              + ": an allow list holds at most "
              + Bounds.ALLOW_LIST
              + " buyers.");
    }
    if (samples.size() < SAMPLES) {
      samples.add(name);
    }
    last = row;
    buyer.accept(name);
  }

  private Summary finish() {
    if (last == null) {
      throw Problem.invalid("The file has a header but no buyers.");
    }
    if (last.saysTotal(0) || last.saysTotal(column.index())) {
      throw last.problem(
          "it looks like a row of totals. Delete it, or move it up if it is a buyer.");
    }
    return new Summary(count, column.name(), List.copyOf(samples));
  }
}
