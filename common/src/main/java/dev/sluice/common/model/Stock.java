package dev.sluice.common.model;

/** The ledger's counters for one item. */
public record Stock(int stock, int held, int confirmed) {
  public static final Stock NONE = new Stock(0, 0, 0);

  public int available() {
    return Math.max(0, stock - held - confirmed);
  }

  public boolean oversold() {
    return (long) held + confirmed > stock;
  }

  public Stock plus(Stock other) {
    return new Stock(stock + other.stock, held + other.held, confirmed + other.confirmed);
  }

  /** The counters with that many more units in the given status. */
  public Stock count(Status status, int units) {
    return switch (status) {
      case HELD -> new Stock(stock, held + units, confirmed);
      case CONFIRMED -> new Stock(stock, held, confirmed + units);
      default -> this;
    };
  }

  public Stock resize(int delta) {
    return new Stock(stock + delta, held, confirmed);
  }
}
