package dev.sluice.baseline;

/** The answer to a purchase. A repeat of an accepted one is accepted again. */
enum Outcome {
  ACCEPTED,
  LIMIT_REACHED,
  SOLD_OUT,
  INSUFFICIENT_STOCK
}
