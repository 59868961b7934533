package dev.sluice.common.model;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Buyers' hashes in bulk, eight bytes each, as the ledger and the gates store them. */
public final class Hashes {
  private Hashes() {}

  public static byte[] pack(long[] hashes, int from, int to) {
    ByteBuffer bytes = ByteBuffer.allocate((to - from) * Long.BYTES);
    bytes.asLongBuffer().put(hashes, from, to - from);
    return bytes.array();
  }

  public static long[] unpack(byte[] bytes) {
    long[] hashes = new long[bytes.length / Long.BYTES];
    ByteBuffer.wrap(bytes).asLongBuffer().get(hashes);
    return hashes;
  }

  /** Sorts the array in place, and returns each of its values once. */
  public static long[] distinct(long[] hashes) {
    Arrays.sort(hashes);
    int kept = 0;
    for (long hash : hashes) {
      if (kept == 0 || hashes[kept - 1] != hash) {
        hashes[kept++] = hash;
      }
    }
    return Arrays.copyOf(hashes, kept);
  }
}
