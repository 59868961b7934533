package dev.sluice.common.model;

/** The stated limits on input. */
public final class Bounds {
  public static final int SALE_ID_LENGTH = 64;
  public static final int NAME_LENGTH = 128;
  public static final int ITEMS = 1_000;
  public static final int LINES = 20;
  public static final int UNITS_PER_BUYER = 1_000;
  public static final int STOCK = 1_000_000_000;
  public static final int LANES = 64;
  public static final int PURCHASE_BYTES = 16 * 1024;
  public static final int ALLOW_LIST = 5_000_000;
  public static final int HOLD_SECONDS = 30 * 24 * 3600;
  public static final int WAIT_SECONDS = 30;

  /** Reservation changes in one journal entry. Buyers wait while Redis applies it. */
  public static final int ENTRY_CHANGES = 250;

  /** Reservations in one step of a rebuild or an audit. */
  public static final int CHUNK = 1_000;

  private Bounds() {}
}
