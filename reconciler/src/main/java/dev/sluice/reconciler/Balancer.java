package dev.sluice.reconciler;

import static java.util.Objects.requireNonNull;

import com.codahale.metrics.Counter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Lane;
import dev.sluice.common.model.Sale;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Complaint;
import dev.sluice.ledger.Book;
import dev.sluice.ledger.Posting;
import dev.sluice.reserver.Demand;
import dev.sluice.reserver.Unavailable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Moves stock to the lanes whose buyers are waiting for it. */
final class Balancer {
  static final Duration PAUSE = Duration.ofMillis(40);

  private final Stores stores;
  private final Demand demand;
  private final Counter moved;
  private final Complaint complaint = new Complaint("Moving a sale's stock");

  Balancer(Stores stores) {
    this.stores = stores;
    demand = new Demand(stores.redis());
    moved = stores.metrics().counter("transfers_total");
  }

  void pass() {
    Map<Long, Map<Integer, Integer>> asked = demand.take();
    List<Long> lanes = new ArrayList<>(asked.keySet());
    // No lane is always last in line for the last units.
    Collections.shuffle(lanes);
    Multimaps.index(lanes, Lane::saleKey)
        .asMap()
        .forEach(
            (key, dry) -> {
              try {
                stores
                    .sales()
                    .byKey(key)
                    .ifPresent(
                        stored ->
                            balance(
                                stored.sale(),
                                Maps.toMap(dry, lane -> requireNonNull(asked.get(lane)))));
                complaint.succeeded();
              } catch (RuntimeException e) {
                complaint.failed(e);
              }
            });
  }

  private void balance(Sale sale, Map<Long, Map<Integer, Integer>> wanted) {
    Map<Long, IntToLongFunction> free = new HashMap<>();
    Maps.toMap(sale.laneIds(), lane -> stores.redis().gate(lane).totals())
        .forEach(
            (lane, answer) ->
                Async.join(answer.thenApply(Optional::of).exceptionally(closed -> Optional.empty()))
                    .ifPresent(totals -> free.put(lane, totals::free)));
    List<TransferPlan.Transfer> plan = TransferPlan.of(wanted, free);
    if (!plan.isEmpty()) {
      Set<Long> lanes =
          plan.stream().flatMap(one -> Stream.of(one.from(), one.to())).collect(Collectors.toSet());
      stores.deliver(
          stores
              .ledger()
              .post(
                  lanes,
                  Entry.Cause.TRANSFER,
                  Reconciler.ACTOR,
                  posting -> transfer(posting, plan)));
    }
  }

  private void transfer(Posting posting, List<TransferPlan.Transfer> plan) {
    posting.loadStock(Lists.transform(plan, TransferPlan.Transfer::item));
    Multimaps.index(plan, TransferPlan.Transfer::from)
        .asMap()
        .forEach(
            (donor, gifts) -> {
              Book from = posting.book(donor);
              Map<Integer, Integer> withheld = withhold(from, gifts);
              for (TransferPlan.Transfer gift : gifts) {
                int units = Math.min(gift.units(), withheld.getOrDefault(gift.item(), 0));
                if (units > 0) {
                  withheld.merge(gift.item(), -units, Integer::sum);
                  from.give(posting.book(gift.to()), gift.item(), units);
                  moved.inc();
                }
              }
            });
  }

  private Map<Integer, Integer> withhold(Book donor, Collection<TransferPlan.Transfer> gifts) {
    try {
      return new HashMap<>(
          stores.withhold(
              donor,
              gifts.stream()
                  .collect(
                      Collectors.toMap(
                          TransferPlan.Transfer::item,
                          TransferPlan.Transfer::units,
                          Integer::sum))));
    } catch (Unavailable closedOrBusy) {
      return new HashMap<>();
    }
  }
}
