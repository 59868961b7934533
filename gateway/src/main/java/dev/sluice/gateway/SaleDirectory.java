package dev.sluice.gateway;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sluice.common.model.Sale;
import dev.sluice.reserver.Catalog;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One event loop's copy of the catalog. It is polled, and a miss joins one shared refresh. */
final class SaleDirectory {
  private static final long POLL_MILLIS = 100;
  private static final long SWEEP_MILLIS = 60_000;

  private final EventLoop loop;
  private final Catalog catalog;
  private final SharedRead<Boolean> refresh;
  private final Map<String, SaleDesk> desks = new HashMap<>();
  private Map<String, Long> keys = Map.of();
  private Map<Long, Sale> sales = Map.of();
  private String version = "";
  private volatile boolean sound;

  SaleDirectory(EventLoop loop) {
    this.loop = loop;
    catalog = new Catalog(loop.services.redis());
    refresh = new SharedRead<>(loop, this::read);
    refresh.poll();
    loop.every(POLL_MILLIS, refresh::poll);
    // A desk's filters can be large. Requests that are under way keep their own.
    loop.every(SWEEP_MILLIS, () -> desks.values().removeIf(SaleDesk::idleSinceLastAsked));
  }

  /** Whether the last poll found a catalog. Any thread may ask. */
  boolean sound() {
    return sound;
  }

  /** Goes on with the sale, or answers the request. */
  void find(Exchange exchange, String id, Consumer<SaleDesk> next) {
    SaleDesk desk = desk(id);
    if (desk != null) {
      next.accept(desk);
      return;
    }
    refresh.get(
        exchange,
        read -> {
          SaleDesk found = desk(id);
          Long key = keys.get(id);
          if (found != null) {
            next.accept(found);
          } else if (key != null && key == Catalog.ARCHIVED) {
            exchange.send(Replies.ARCHIVED);
          } else {
            exchange.send(
                key == null && read.orElse(false) ? Replies.UNKNOWN_SALE : Replies.NO_CATALOG);
          }
        });
  }

  private @Nullable SaleDesk desk(String id) {
    SaleDesk desk = desks.get(id);
    if (desk == null) {
      Sale sale = sales.get(keys.getOrDefault(id, Catalog.ARCHIVED));
      if (sale != null && sale.id().equals(id)) {
        desk = new SaleDesk(loop, sale);
        desks.put(id, desk);
      }
    }
    return desk;
  }

  /** Without a catalog, the sales that are known stay known: their gates speak for themselves. */
  private CompletableFuture<Boolean> read() {
    return catalog
        .index(version)
        .thenComposeAsync(
            index -> {
              if (!index.sound() || index.version().equals(version)) {
                return completedFuture(index.sound());
              }
              Set<Long> live =
                  Sets.filter(Set.copyOf(index.keys().values()), key -> key != Catalog.ARCHIVED);
              return catalog
                  .describe(Sets.difference(live, sales.keySet()))
                  .thenApplyAsync(found -> adopt(index, live, found), loop);
            },
            loop)
        .whenComplete((found, failure) -> sound = failure == null && found);
  }

  private boolean adopt(Catalog.Index index, Set<Long> live, Map<Long, Sale> found) {
    Map<Long, Sale> all = new HashMap<>(Maps.filterKeys(sales, live::contains));
    all.putAll(found);
    sales = all;
    keys = index.keys();
    // A description that is missing is asked for again at the next poll.
    version = all.size() == live.size() ? index.version() : "";
    desks
        .entrySet()
        .removeIf(
            desk ->
                keys.getOrDefault(desk.getKey(), Catalog.ARCHIVED) != desk.getValue().sale.key());
    return true;
  }
}
