package dev.sluice.reconciler;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Hashes;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Status;
import dev.sluice.common.runtime.Async;
import dev.sluice.ledger.Snapshot;
import dev.sluice.reserver.Gate;
import dev.sluice.reserver.GateScans;
import dev.sluice.reserver.Records;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares every record, the list of buyers and the allow list of a gate with a snapshot. The gate
 * moves on meanwhile, so a record that differs is only a suspect: it is read again, and counts if
 * no entry after the gate's version explains it.
 */
final class RecordsCheck {
  /** One is reason enough for a rebuild. */
  private static final int MOST_FINDINGS = 20;

  private final Stores stores;
  private final Sale sale;
  private final long lane;
  private final LedgerCopy copy;
  private final Pace pace;
  private final Gate gate;
  private final List<Finding> findings = new ArrayList<>();

  RecordsCheck(Stores stores, Sale sale, long lane, LedgerCopy copy, Pace pace) {
    this.stores = stores;
    this.sale = sale;
    this.lane = lane;
    this.copy = copy;
    this.pace = pace;
    gate = stores.redis().gate(lane);
  }

  List<Finding> run() {
    scan();
    Iterators.partition(copy.unmet(), Bounds.CHUNK).forEachRemaining(this::lookUp);
    long[] listed = Hashes.distinct(gate.scans().buyers());
    long unlisted =
        copy.buyersMet().filter(buyer -> Arrays.binarySearch(listed, buyer) < 0).count();
    if (unlisted > 0) {
      report("buyers", "every buyer with a record", unlisted + " missing");
    }
    checkAllowList();
    return findings;
  }

  /**
   * A lane at full load grows faster than it is scanned. So the scan gives up once it has met more
   * new records than the snapshot has old ones.
   */
  private void scan() {
    long patience = copy.size() + (long) Bounds.CHUNK;
    String place = GateScans.START;
    do {
      GateScans.Page<Reservation> page = Async.join(gate.scans().records(place));
      for (byte[] field : page.unreadable()) {
        report("record", "a record", "unreadable bytes at " + HexFormat.of().formatHex(field));
      }
      List<ReservationId> suspects = new ArrayList<>();
      for (Reservation record : page.found()) {
        if (copy.newer(record)) {
          patience--;
        } else if (!copy.match(record)) {
          suspects.add(record.id());
        }
      }
      Lists.partition(suspects, Bounds.CHUNK).forEach(this::verify);
      pace.rest();
      place = page.next();
    } while (!place.equals(GateScans.START) && patience > 0);
  }

  private void lookUp(List<ReservationId> ids) {
    Records records = Async.join(gate.upkeep().verify(ids)).records();
    List<ReservationId> suspects = new ArrayList<>();
    for (ReservationId id : ids) {
      Reservation record = records.get(id);
      if (record == null || !copy.match(record)) {
        suspects.add(id);
      }
    }
    verify(suspects);
    pace.rest();
  }

  private void verify(List<ReservationId> suspects) {
    if (suspects.isEmpty() || findings.size() == MOST_FINDINGS) {
      return;
    }

    Gate.Reading reading = Async.join(gate.upkeep().verify(suspects));
    Set<ReservationId> unexplained = new HashSet<>(suspects);
    Map<ReservationId, Reservation> stored =
        Snapshot.read(
            stores.database(),
            lane,
            snapshot -> {
              snapshot.entriesAfter(
                  reading.version(),
                  entry ->
                      entry
                          .changes()
                          .forEach(change -> unexplained.remove(change.reservation().id())));
              return snapshot.find(unexplained);
            });
    for (ReservationId id : unexplained) {
      Reservation truth = stored.get(id);
      Reservation record = reading.records().get(id);
      if (truth == null
          ? record == null || record.status() != Status.QUEUED
          : !truth.equals(record)) {
        report("record", id + " " + describe(truth), id + " " + describe(record));
      }
    }
  }

  /** Skipped if the list is replaced on the way. */
  private void checkAllowList() {
    long listId = Async.join(gate.scans().listSize()).id();
    LongStream.Builder scanned = LongStream.builder();
    GateScans.each(
        gate.scans()::allowList,
        page -> page.found().forEach(bucket -> Arrays.stream(bucket).forEach(scanned)));
    long[] found = Hashes.distinct(scanned.build().toArray());
    Optional<long[]> truth =
        Snapshot.read(
            stores.database(),
            lane,
            snapshot ->
                snapshot.stored().rules().listId() == listId
                    ? Optional.of(snapshot.allowList())
                    : Optional.empty());
    if (truth.isPresent() && !Arrays.equals(truth.get(), found)) {
      report("allow_list", truth.get().length, found.length);
    }
  }

  private void report(String kind, Object expected, Object found) {
    if (findings.size() < MOST_FINDINGS) {
      findings.add(Finding.ofLane(sale, lane, kind, expected, found));
    }
  }

  private static String describe(@Nullable Reservation reservation) {
    return reservation == null
        ? "absent"
        : reservation.status().wire() + " at version " + reservation.version();
  }
}
