package dev.sluice.gateway;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import dev.sluice.reserver.Gate;
import dev.sluice.reserver.GateScans;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A Bloom filter of a lane's allow list, read from the gate a page at a time. */
final class ListFilter {
  private static final double FALSE_POSITIVES = 0.002;
  private static final long MILLIS_AFTER_FAILURE = 1_000;

  private final EventLoop loop;
  private final GateScans scans;
  private @Nullable BloomFilter<Long> filter;
  private long listId;
  private boolean loading;

  /** One pass over the list. It counts only if the gate has the same list throughout. */
  private record Load(GateScans.ListSize list, BloomFilter<Long> filter) {}

  ListFilter(EventLoop loop, Gate gate) {
    this.loop = loop;
    scans = gate.scans();
  }

  boolean covers(long id) {
    return filter != null && listId == id;
  }

  boolean mayHave(long buyer) {
    return requireNonNull(filter).mightContain(buyer);
  }

  void load(long id) {
    if (!loading && !covers(id)) {
      loading = true;
      step(
          scans.listSize(),
          list ->
              scan(
                  new Load(
                      list,
                      BloomFilter.create(
                          Funnels.longFunnel(), Math.max(list.buyers(), 64), FALSE_POSITIVES)),
                  GateScans.START,
                  0));
    }
  }

  private void scan(Load load, String place, long buyersSoFar) {
    step(
        scans.allowList(place),
        page -> {
          long buyers = buyersSoFar;
          for (long[] bucket : page.found()) {
            buyers += bucket.length;
            for (long buyer : bucket) {
              load.filter().put(buyer);
            }
          }
          if (!page.last()) {
            scan(load, page.next(), buyers);
          } else if (buyers < load.list().buyers()) {
            failed();
          } else {
            step(scans.listSize(), after -> finish(load, after));
          }
        });
  }

  private void finish(Load load, GateScans.ListSize after) {
    loading = false;
    if (after.equals(load.list())) {
      filter = load.filter();
      listId = after.id();
    }
  }

  private <T> void step(CompletableFuture<T> call, Consumer<T> next) {
    loop.when(call, next, failure -> failed());
  }

  private void failed() {
    loop.after(MILLIS_AFTER_FAILURE, () -> loading = false);
  }
}
