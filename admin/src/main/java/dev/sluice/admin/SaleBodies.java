package dev.sluice.admin;

import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Fields;
import dev.sluice.common.model.Names;
import dev.sluice.common.model.Rules;
import dev.sluice.ledger.SaleDraft;
import dev.sluice.ledger.StoredSale;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the bodies that create and change a sale. */
final class SaleBodies {
  private static final List<String> RULES =
      List.of(
          "items",
          "starts_at",
          "ends_at",
          "limit_per_buyer",
          "hold_seconds",
          "max_hold_seconds",
          "show_stock",
          "allow_list",
          "paused");

  static final List<String> PATCH = RULES;
  static final List<String> PUT =
      Stream.concat(RULES.stream(), Stream.of("lanes", "rehearsal")).toList();

  private static final String LIMIT = "limit_per_buyer";
  private static final Rules DEFAULTS =
      new Rules(0, 0, false, false, 0, 1, List.of(), 600, 3600, false);

  private SaleBodies() {}

  static SaleDraft draft(String id, Fields body) {
    Set<String> skus = new LinkedHashSet<>();
    List<Integer> stock = new ArrayList<>();
    List<Integer> limits = new ArrayList<>();
    for (Fields item : body.objects("items", Bounds.ITEMS, List.of("sku", "stock", LIMIT))) {
      var unused = newSku(item, skus);
      stock.add(item.integer("stock", 0, Bounds.STOCK));
      limits.add(itemLimit(item));
    }
    return new SaleDraft(
        id,
        List.copyOf(skus),
        stock,
        body.integer("lanes", 1, Bounds.LANES, 1),
        body.flag("rehearsal", false),
        rules(body, DEFAULTS, start(body, 0), limits));
  }

  static Rules patched(Fields body, StoredSale stored, long now) {
    Rules old = stored.rules();
    List<Integer> limits = new ArrayList<>(old.itemLimits());
    if (body.has("items")) {
      Set<String> skus = new HashSet<>();
      for (Fields item : body.objects("items", Bounds.ITEMS, List.of("sku", LIMIT))) {
        int place = stored.sale().item(newSku(item, skus));
        limits.set(place, item.has(LIMIT) ? itemLimit(item) : limits.get(place));
      }
    }
    // "now" is true of a sale that has started, so that the call can be repeated.
    long start =
        body.has("starts_at") ? start(body, Math.min(now, old.startsAt())) : old.startsAt();
    return rules(body, old, start, limits, now);
  }

  private static Rules rules(Fields body, Rules old, long start, List<Integer> itemLimits) {
    if (body.is("ends_at", "now")) {
      throw body.wrong("ends_at", "must be later than starts_at");
    }
    return rules(body, old, start, itemLimits, 0);
  }

  private static Rules rules(
      Fields body, Rules old, long start, List<Integer> itemLimits, long now) {
    int hold = body.integer("hold_seconds", 0, Bounds.HOLD_SECONDS, old.holdSeconds());
    return new Rules(
        start,
        end(body, old, now),
        body.flag("paused", old.paused()),
        body.flag("allow_list", old.allowList()),
        old.listId(),
        body.integer(LIMIT, 1, Bounds.UNITS_PER_BUYER, old.limit()),
        List.copyOf(itemLimits),
        hold,
        body.integer(
            "max_hold_seconds", 0, Bounds.HOLD_SECONDS, Math.max(hold, old.maxHoldSeconds())),
        body.flag("show_stock", old.showStock()));
  }

  private static long start(Fields body, long now) {
    return body.is("starts_at", "now") ? now : body.time("starts_at");
  }

  private static long end(Fields body, Rules old, long now) {
    if (body.is("ends_at", "now")) {
      return old.ended(now) ? old.endsAt() : now;
    }
    return !body.has("ends_at") ? old.endsAt() : body.isNull("ends_at") ? 0 : body.time("ends_at");
  }

  private static int itemLimit(Fields item) {
    return item.isNull(LIMIT) ? 0 : item.integer(LIMIT, 1, Bounds.UNITS_PER_BUYER, 0);
  }

  private static String newSku(Fields item, Set<String> seen) {
    String sku = item.name("sku");
    if (!seen.add(sku)) {
      throw item.wrong("sku", "repeats " + Names.quote(sku));
    }
    return sku;
  }
}
