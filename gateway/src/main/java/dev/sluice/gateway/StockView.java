package dev.sluice.gateway;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Sale;
import dev.sluice.common.runtime.Reply;
import dev.sluice.reserver.Totals;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A sale's free stock over all its lanes, and the page that shows it. */
final class StockView {
  private final Sale sale;
  private final Totals first;
  private final long[] free;
  private final boolean settled;
  private final Supplier<Reply> withFigures = Suppliers.memoize(() -> render(true));
  private final Supplier<Reply> withoutFigures = Suppliers.memoize(() -> render(false));

  StockView(Sale sale, List<Totals> lanes) {
    this.sale = sale;
    first = lanes.get(0);
    free = new long[sale.skus().size()];
    long parity = 0;
    for (Totals lane : lanes) {
      parity ^= lane.parity();
      Arrays.setAll(free, item -> free[item] + lane.free(item));
    }
    // Otherwise a transfer has reached one gate and not the other, and the sums may be short.
    settled = parity == 0;
  }

  /** Why the whole sale cannot grant this claim, or null if it may. */
  @Nullable Code shortage(Claim claim) {
    return settled ? claim.shortage(item -> free[item]) : null;
  }

  boolean allGone() {
    return settled && Arrays.stream(free).allMatch(units -> units == 0);
  }

  Reply page(boolean service) {
    return (service || first.terms().rules().showStock() ? withFigures : withoutFigures).get();
  }

  private Reply render(boolean figures) {
    Rules rules = first.terms().rules();
    ObjectNode page =
        Json.object().put("id", sale.id()).put("state", rules.state(first.now(), !allGone()));
    page.put("starts_at", Json.time(rules.startsAt())).put("ends_at", Json.time(rules.endsAt()));
    page.put("server_time", Json.time(first.now()));
    page.put("limit_per_buyer", rules.limit()).put("hold_seconds", rules.holdSeconds());
    ArrayNode items = page.putArray("items");
    for (int item = 0; item < free.length; item++) {
      ObjectNode one =
          items
              .addObject()
              .put("sku", sale.skus().get(item))
              .put("in_stock", free[item] > 0 || !settled);
      if (figures) {
        one.put("available", free[item]);
      }
    }
    return Reply.json(200, page);
  }
}
