package dev.sluice.reconciler;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** Decides which lanes give what to the lanes that have run dry. It does no I/O. */
final class TransferPlan {
  private final Map<Long, Map<Integer, Integer>> wanted;
  private final Map<Long, IntToLongFunction> free;

  /** Free units that are neither given away nor set aside for a lane whose turn has come. */
  private final Table<Long, Integer, Long> loose = HashBasedTable.create();

  private final List<Transfer> transfers = new ArrayList<>();

  record Transfer(long from, long to, int item, int units) {}

  private TransferPlan(Map<Long, Map<Integer, Integer>> wanted, Map<Long, IntToLongFunction> free) {
    this.wanted = wanted;
    this.free = free;
  }

  /**
   * Serves the lanes in the map's order, each with all its items, so that two lanes never sit on
   * half a basket each.
   *
   * @param wanted units by lane and item
   * @param free every open lane's free units by item
   */
  static List<Transfer> of(
      Map<Long, Map<Integer, Integer>> wanted, Map<Long, IntToLongFunction> free) {
    TransferPlan plan = new TransferPlan(wanted, free);
    wanted.forEach((lane, items) -> items.forEach((item, units) -> plan.serve(lane, item, units)));
    return plan.transfers;
  }

  /** A donor gives half of what it can spare, or more if that is needed, so transfers are few. */
  private void serve(long lane, int item, int units) {
    if (!free.containsKey(lane)) {
      return;
    }
    long own = Math.min(units, loose(lane, item));
    loose.put(lane, item, loose(lane, item) - own);
    long lacking = units - own;
    Comparator<Long> richestFirst = Comparator.comparingLong(donor -> -spare(donor, item));
    for (long donor :
        free.keySet().stream().filter(other -> other != lane).sorted(richestFirst).toList()) {
      long given = Math.min(loose(donor, item), Math.max(lacking, spare(donor, item) / 2));
      if (lacking > 0 && given > 0) {
        transfers.add(new Transfer(donor, lane, item, (int) given));
        loose.put(donor, item, loose(donor, item) - given);
        lacking -= given;
      }
    }
  }

  private long spare(long lane, int item) {
    return loose(lane, item) - wanted.getOrDefault(lane, Map.of()).getOrDefault(item, 0);
  }

  private long loose(long lane, int item) {
    return loose
        .row(lane)
        .computeIfAbsent(item, same -> requireNonNull(free.get(lane)).applyAsLong(item));
  }
}
