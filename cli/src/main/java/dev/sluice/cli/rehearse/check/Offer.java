package dev.sluice.cli.rehearse.check;

/**
 * The sale that a crowd is let into.
 *
 * @param stock the units of each item at the start
 */
public record Offer(
    String sale,
    int items,
    int stock,
    int limitPerBuyer,
    int limitPerItem,
    int holdSeconds,
    int lanes) {
  private static final String PREFIX = "item-";

  public static String sku(int item) {
    return PREFIX + (item + 1);
  }

  public static int item(String sku) {
    return Integer.parseInt(sku, PREFIX.length(), sku.length(), 10) - 1;
  }
}
