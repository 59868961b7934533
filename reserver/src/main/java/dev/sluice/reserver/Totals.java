package dev.sluice.reserver;

import com.google.common.primitives.Longs;
import dev.sluice.common.model.Head;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A gate's counters at one version, by item.
 *
 * @param head null if somebody has edited it
 * @param now the gate's clock
 * @param available the ledger's figure
 * @param pending units in claims that the ledger had not decided
 * @param recounted the same, added up from the claims; empty unless asked for and there are few
 * @param claims how many claims are pending
 * @param repaired whether the figures were put right just after this reading
 */
public record Totals(
    @Nullable Head head,
    long now,
    long parity,
    Terms terms,
    List<Long> available,
    List<Long> pending,
    List<Long> recounted,
    long claims,
    boolean repaired) {

  static Totals unpack(Answer answer) {
    return new Totals(
        Packing.head(answer.open().bytes(1)),
        answer.number(2),
        Longs.fromByteArray(answer.bytes(3)),
        Terms.unpack(answer.bytes(4)),
        answer.list(5, Long.class),
        answer.list(6, Long.class),
        answer.list(7, Long.class),
        answer.number(8),
        answer.number(9) == 1);
  }

  /** Units that no buyer has. Some may be withheld for a moment. */
  public long free(int item) {
    return Math.max(0, available.get(item) - Math.max(0, pending.get(item)));
  }
}
