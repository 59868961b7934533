package dev.sluice.common.model;

import java.util.List;

/** The ledger's changes, as a gate follows them. */
public interface Journal {
  /** Up to {@code limit} entries that follow the version, oldest first. */
  List<Entry> after(long lane, long version, int limit);

  /** The hashes of the buyers on the lane's newest allow list, sorted. */
  long[] allowList(long lane);
}
