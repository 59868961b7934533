package dev.sluice.baseline;

/** A way to sell. An accepted order is durable by the time that {@link #buy} returns. */
interface Checkout {
  Outcome buy(Order order);
}
