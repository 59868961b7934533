package dev.sluice.cli.rehearse.check;

import java.util.Locale;

/** What a client asks of a gateway. */
public enum Call {
  BUY,
  /** The same purchase again, sent after the client heard that it had won. */
  BUY_AGAIN,
  CONFIRM,
  CANCEL,
  REFUND,
  EXTEND;

  public boolean buys() {
    return this == BUY || this == BUY_AGAIN;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
