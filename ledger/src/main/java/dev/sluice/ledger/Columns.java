package dev.sluice.ledger;

import com.google.common.base.Verify;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jdbi.v3.core.argument.Argument;
import org.jspecify.annotations.Nullable;

/** Turns lists into the array parameters of set-based statements, and array columns into lists. */
final class Columns {
  private Columns() {}

  static <T> Argument longs(Collection<T> rows, ToLongFunction<T> column) {
    return array(rows.stream().mapToLong(column).toArray());
  }

  static <T> Argument ints(Collection<T> rows, ToIntFunction<T> column) {
    return array(rows.stream().mapToInt(column).toArray());
  }

  static <T> Argument texts(Collection<T> rows, Function<T, @Nullable String> column) {
    return array(rows.stream().map(column).toArray(String[]::new));
  }

  static <T> Argument bytes(Collection<T> rows, Function<T, byte[]> column) {
    return array(rows.stream().map(column).toArray(byte[][]::new));
  }

  static Argument longs(Collection<Long> values) {
    return array(Longs.toArray(values));
  }

  static Argument ints(Collection<Integer> values) {
    return array(Ints.toArray(values));
  }

  /** The driver sends an array of primitives in binary, without boxing. */
  static Argument array(Object values) {
    return (position, statement, context) -> statement.setObject(position, values);
  }

  static List<Integer> intList(ResultSet row, String column) throws SQLException {
    return List.of((Integer[]) row.getArray(column).getArray());
  }

  /** Fails the transaction unless a guarded statement changed as many rows as it should. */
  static void expect(long rows, int expected, String what) {
    Verify.verify(rows == expected, "changed %s %s instead of %s", rows, what, expected);
  }
}
