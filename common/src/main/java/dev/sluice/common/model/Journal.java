package dev.sluice.common.model;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.function.Consumer;

/** The ledger's changes, as a gate follows them. */
public interface Journal {
  /** Up to {@code limit} entries that follow the version, oldest first. */
  List<Entry> after(long lane, long version, int limit);

  /** Visits every entry that follows the version, and returns the last version visited. */
  @CanIgnoreReturnValue
  default long follow(long lane, long version, Consumer<Entry> visitor) {
    int page = 32;
    long reached = version;
    while (true) {
      List<Entry> entries = after(lane, reached, page);
      entries.forEach(visitor);
      reached += entries.size();
      if (entries.size() < page) {
        return reached;
      }
    }
  }
}
