package dev.sluice.common.model;

/**
 * A slice of a sale: one gate, one locked row, one partition.
 *
 * @param id the sale's key plus the lane's number
 */
public record Lane(long id, int partition) {
  public static long saleKey(long lane) {
    return lane - number(lane);
  }

  public static int number(long lane) {
    return (int) (lane % Bounds.LANES);
  }

  public int number() {
    return number(id);
  }
}
