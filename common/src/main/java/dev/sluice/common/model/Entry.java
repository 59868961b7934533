package dev.sluice.common.model;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One change to a lane: the gate's replication log, the audit trail and the outbox for events.
 *
 * @param at epoch milliseconds on the ledger's clock
 * @param actor who caused it; changes that came as commands name their own
 * @param parity a token such that all lanes of a sale XOR to 0 unless a transfer is seen by half
 * @param rules the new rules, if they changed
 * @param changes each new state in order, so one reservation may appear more than once
 */
public record Entry(
    long lane,
    Head head,
    long previousStamp,
    long at,
    Cause cause,
    String actor,
    long parity,
    @Nullable Rules rules,
    List<StockChange> stock,
    List<Change> changes) {

  public Head previous() {
    return new Head(head.version() - 1, previousStamp);
  }

  /** An item's counters before and after. */
  public record StockChange(int item, Stock before, Stock after) {}

  /** A reservation's new state, and the name of the key that asked for it. */
  public record Change(Reservation reservation, String actor) {}

  /** Why an entry was written. Stored by name. */
  public enum Cause {
    CREATE,
    COMMANDS,
    EXPIRY,
    RULES,
    RESTOCK,
    CUT,
    TRANSFER,
    /** Frees units that were withheld for a cut or a transfer that did not happen. */
    RELEASE,
    REPAIR;

    public String wire() {
      return name().toLowerCase(Locale.ROOT);
    }

    public static Cause ofWire(String wire) {
      return valueOf(wire.toUpperCase(Locale.ROOT));
    }
  }
}
