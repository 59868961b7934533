package dev.sluice.baseline;

/** Takes an order's units from the stock in Redis, all or none. */
interface Gate {
  Outcome claim(Order order);
}
