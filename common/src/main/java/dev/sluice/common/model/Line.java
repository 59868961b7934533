package dev.sluice.common.model;

/**
 * One line of a purchase.
 *
 * @param item the SKU's position in its sale
 * @param limit the item's limit per buyer when the buyer asked, or 0 for none
 */
public record Line(int item, int quantity, int limit) {}
