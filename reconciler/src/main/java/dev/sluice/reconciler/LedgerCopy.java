package dev.sluice.reconciler;

import com.google.common.base.Stopwatch;
import com.google.common.hash.Hashing;
import dev.sluice.common.model.Line;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationFormat;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Stock;
import dev.sluice.ledger.LaneRow;
import dev.sluice.ledger.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What an audit keeps of a snapshot: the counters, and 24 bytes for each reservation. */
final class LedgerCopy {
  private static final int WIDTH = 3;

  private final Stopwatch age = Stopwatch.createStarted();
  private final long takenAt;
  private final LaneRow lane;
  private final List<Stock> counters;
  private final List<Stock> truth;
  private final BitSet matched = new BitSet();

  /** Buyer, key and fingerprint of each reservation, in id order. */
  private long[] rows = new long[WIDTH * 64];

  private int size;

  LedgerCopy(Snapshot snapshot, Pace pace) {
    takenAt = snapshot.stored().now();
    lane = snapshot.lane();
    List<Stock> counted = new ArrayList<>(Collections.nCopies(lane.items(), Stock.NONE));
    snapshot.reservations(
        chunk -> {
          chunk.forEach(reservation -> add(reservation, counted));
          pace.rest();
        });
    counters = snapshot.counters();
    truth = snapshot.truth(counted);
  }

  long version() {
    return lane.head().version();
  }

  int size() {
    return size;
  }

  boolean everOpened() {
    return lane.opened();
  }

  List<Stock> counters() {
    return counters;
  }

  /** What the counters should be. */
  List<Stock> truth() {
    return truth;
  }

  /** Whether the record dates from the time since the snapshot, and so is for the next audit. */
  boolean newer(Reservation record) {
    return record.decidedAt() > takenAt && record.decidedAt() <= takenAt + age.elapsed().toMillis();
  }

  /** Whether the snapshot has exactly this record. */
  boolean match(Reservation record) {
    int low = 0;
    int high = size - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      int order = Long.compare(rows[WIDTH * middle], record.id().buyer());
      order = order != 0 ? order : Long.compare(rows[WIDTH * middle + 1], record.id().key());
      if (order == 0) {
        matched.set(middle);
        return rows[WIDTH * middle + 2] == fingerprint(record);
      }
      low = order < 0 ? middle + 1 : low;
      high = order < 0 ? high : middle - 1;
    }
    return false;
  }

  /** The ids that {@link #match} has not met. */
  Iterator<ReservationId> unmet() {
    return IntStream.range(0, size)
        .filter(row -> !matched.get(row))
        .mapToObj(row -> new ReservationId(rows[WIDTH * row], rows[WIDTH * row + 1]))
        .iterator();
  }

  /** The buyers of the reservations that {@link #match} has met. */
  LongStream buyersMet() {
    return matched.stream().mapToLong(row -> rows[WIDTH * row]);
  }

  private void add(Reservation reservation, List<Stock> counted) {
    if (WIDTH * size == rows.length) {
      rows = Arrays.copyOf(rows, 2 * rows.length);
    }
    rows[WIDTH * size] = reservation.id().buyer();
    rows[WIDTH * size + 1] = reservation.id().key();
    rows[WIDTH * size++ + 2] = fingerprint(reservation);
    for (Line line : reservation.claim().lines()) {
      counted.set(
          line.item(), counted.get(line.item()).count(reservation.status(), line.quantity()));
    }
  }

  private static long fingerprint(Reservation reservation) {
    return Hashing.farmHashFingerprint64()
        .hashBytes(ReservationFormat.writeAll(List.of(reservation)))
        .asLong();
  }
}
