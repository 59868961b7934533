package dev.sluice.common.model;

import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * A reservation's id. The first half tells the buyer, and with it the lane.
 *
 * @param buyer a hash of the sale's salt and the buyer
 * @param key a hash of the sale's salt, the buyer and the idempotency key
 */
public record ReservationId(long buyer, long key) {
  public static final int BYTES = 16;
  private static final HexFormat HEX = HexFormat.of();
  private static final Pattern TEXT = Pattern.compile("[0-9a-f]{32}");

  public static ReservationId parse(String text) {
    if (!TEXT.matcher(text).matches()) {
      throw Problem.unknownReservation();
    }
    return new ReservationId(
        HexFormat.fromHexDigitsToLong(text, 0, 16), HexFormat.fromHexDigitsToLong(text, 16, 32));
  }

  @Override
  public String toString() {
    return HEX.toHexDigits(buyer) + HEX.toHexDigits(key);
  }
}
