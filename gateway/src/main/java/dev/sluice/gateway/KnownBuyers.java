package dev.sluice.gateway;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import dev.sluice.reserver.Gate;
import org.jspecify.annotations.Nullable;

/** A Bloom filter of a lane's buyers, fed from the gate's append-only list by (epoch, offset). */
final class KnownBuyers {
  private static final double FALSE_POSITIVES = 0.0001;
  private static final int LEAST_CAPACITY = 4_096;

  private String epoch = "";
  private long count;
  private long capacity;
  private @Nullable BloomFilter<Long> filter;

  String epoch() {
    return epoch;
  }

  long count() {
    return count;
  }

  boolean mayHave(long buyer) {
    return filter == null || filter.mightContain(buyer);
  }

  /** Takes the piece that came with a lease, and says whether the filter now has every buyer. */
  boolean add(Gate.Lease lease) {
    boolean fromStart = !lease.epoch().equals(epoch) || count == 0;
    if (fromStart) {
      epoch = lease.epoch();
      count = 0;
      capacity = Math.max(LEAST_CAPACITY, 2 * lease.buyersInAll());
      filter = BloomFilter.create(Funnels.longFunnel(), capacity, FALSE_POSITIVES);
    } else if (lease.buyersInAll() > capacity || lease.buyersInAll() < count) {
      // The next piece starts a new filter of the right size.
      count = 0;
      return false;
    }
    for (long buyer : lease.buyers()) {
      requireNonNull(filter).put(buyer);
    }
    count += lease.buyers().length;
    return count == lease.buyersInAll();
  }
}
