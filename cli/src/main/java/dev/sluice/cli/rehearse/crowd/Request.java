package dev.sluice.cli.rehearse.crowd;

import dev.sluice.cli.rehearse.check.Call;
import dev.sluice.cli.rehearse.check.Offer;
import dev.sluice.cli.rehearse.check.Purchase;
import java.util.StringJoiner;

/**
 * One call to a gateway, which is the same each time it is repeated.
 *
 * @param waits whether its answer waits for the ledger
 */
record Request(Call call, String path, String key, String body, boolean waits) {
  static Request buy(Call call, Offer offer, Purchase purchase, boolean waits) {
    StringJoiner items = new StringJoiner(",", "[", "]");
    for (int item = 0; item < offer.items(); item++) {
      int units = purchase.basket().of(item);
      if (units > 0) {
        items.add("{\"sku\":\"" + Offer.sku(item) + "\",\"quantity\":" + units + "}");
      }
    }
    String key = Integer.toString(purchase.number());
    String body =
        "{\"buyer\":\""
            + purchase.buyer()
            + "\",\"items\":"
            + items
            + ",\"reference\":\""
            + key
            + "\"}";
    return new Request(call, reservations(offer), key, body, waits);
  }

  static Request change(Call call, Offer offer, String id) {
    String body =
        switch (call) {
          case REFUND -> "{\"restock\":true}";
          case EXTEND -> "{\"seconds\":" + offer.holdSeconds() + "}";
          default -> "{}";
        };
    return new Request(call, reservations(offer) + "/" + id + "/" + call, "", body, true);
  }

  /** What its latency is filed under. */
  String kind() {
    return !call.buys()
        ? call.toString()
        : waits ? "purchase, waiting for the verdict" : "purchase";
  }

  private static String reservations(Offer offer) {
    return "/v1/sales/" + offer.sale() + "/reservations";
  }
}
