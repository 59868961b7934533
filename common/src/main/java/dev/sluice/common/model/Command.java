package dev.sluice.common.model;

import org.jspecify.annotations.Nullable;

/**
 * A request to the ledger. Each carries its claim, so it can be decided even if the {@code reserve}
 * before it went missing.
 *
 * @param actor the name of the key that asked
 * @param until the new deadline of an {@code extend}: absolute and already capped
 */
public record Command(
    Kind kind, Claim claim, String actor, long until, @Nullable String paymentReference) {

  public static Command of(Kind kind, Claim claim, String actor) {
    return new Command(kind, claim, actor, 0, null);
  }

  /** What is asked. */
  public enum Kind {
    RESERVE(1),
    CONFIRM(2),
    CANCEL(3),
    /** A refund whose units go back on sale. */
    REFUND(4),
    /** A refund whose units leave the stock. */
    WRITE_OFF(5),
    EXTEND(6);

    private static final Kind[] ALL = values();

    private final int tag;

    Kind(int tag) {
      this.tag = tag;
    }

    /** The stored number. */
    public int tag() {
      return tag;
    }

    public static Kind ofTag(int tag) {
      return ALL[tag - 1];
    }

    public static Kind refund(boolean restock) {
      return restock ? REFUND : WRITE_OFF;
    }
  }
}
