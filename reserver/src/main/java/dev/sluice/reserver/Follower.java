package dev.sluice.reserver;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.common.primitives.Shorts;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Hashes;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Journal;
import dev.sluice.common.model.Packer;
import dev.sluice.common.model.ReservationFormat;
import dev.sluice.common.model.Rules;
import dev.sluice.common.runtime.Async;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Keeps a gate in step with the journal. */
public final class Follower {
  private static final int BUCKETS_A_CHUNK = 1_000;
  private static final int PAGE = 32;

  private final Gate gate;
  private final Journal journal;
  private final byte[] epoch;

  /** What came of pushing one entry. */
  public enum Pushed {
    /** The gate has the entry now, or had it before. */
    APPLIED,
    /** The gate needs something else first: call {@link #catchUp}. */
    BEHIND,
    /** The gate is closed. Its rebuild will read the entry from the journal. */
    CLOSED
  }

  public Follower(Gate gate, Journal journal) {
    this(gate, journal, Packing.NONE);
  }

  Follower(Gate gate, Journal journal, byte[] epoch) {
    this.gate = gate;
    this.journal = journal;
    this.epoch = epoch;
  }

  /** Offers one entry, without waiting. */
  public CompletableFuture<Pushed> push(Entry entry) {
    return apply(entry.previous(), entry)
        .thenApply(
            answer ->
                answer.is("ok")
                    ? Pushed.APPLIED
                    : answer.is("closed") ? Pushed.CLOSED : Pushed.BEHIND);
  }

  /**
   * Applies all that the journal has beyond the gate's version. It throws if the gate is closed.
   */
  public void catchUp() {
    long version = Async.join(gate.version());
    if (version < 0) {
      throw new Unavailable("the gate is closed");
    }
    catchUp(version, () -> {});
  }

  /** Stops when a page comes back short, so a busy lane does not keep it for ever. */
  @CanIgnoreReturnValue
  long catchUp(long from, Runnable heartbeat) {
    long version = from;
    while (true) {
      List<Entry> entries = journal.after(gate.lane(), version, PAGE);
      for (Entry entry : entries) {
        if (entry.head().version() > version) {
          version = insist(entry.previous(), entry, heartbeat);
          heartbeat.run();
        }
      }
      if (entries.size() < PAGE) {
        return version;
      }
    }
  }

  /** Applies an entry, staging its allow list if need be, and returns the gate's version. */
  @CanIgnoreReturnValue
  long insist(Head previous, Entry entry, Runnable heartbeat) {
    Answer answer = Async.join(apply(previous, entry)).open();
    if (answer.is("list")) {
      stage(requireNonNull(entry.rules()).listId(), heartbeat);
      answer = Async.join(apply(previous, entry)).open();
    }
    if (!answer.is("ok")) {
      throw new Unavailable("the gate changed while it was catching up");
    }
    return answer.number(1);
  }

  private CompletableFuture<Answer> apply(Head previous, Entry entry) {
    Rules rules = entry.rules();
    Packer stock = new Packer(6 * entry.stock().size());
    entry.stock().forEach(change -> stock.u16(change.item()).i32(change.after().available()));
    return gate.run(
        Script.APPLY_ENTRY,
        epoch,
        Packing.head(previous),
        Packing.head(entry.head()),
        Longs.toByteArray(entry.parity()),
        rules == null ? Packing.NONE : Terms.pack(rules),
        stock.toBytes(),
        ReservationFormat.writeAll(Lists.transform(entry.changes(), Entry.Change::reservation)));
  }

  /** Stages the newest list. If that is newer than the entry's, so is the entry that comes next. */
  private void stage(long listId, Runnable heartbeat) {
    long[] hashes = journal.allowList(gate.lane());
    int at = 0;
    for (int chunk = 0; chunk == 0 || at < hashes.length; chunk++) {
      List<byte[]> fields =
          new ArrayList<>(List.of(Packing.text("size"), Ints.toByteArray(hashes.length)));
      for (int buckets = 0; buckets < BUCKETS_A_CHUNK && at < hashes.length; buckets++) {
        int from = at;
        while (at < hashes.length && hashes[at] >> 48 == hashes[from] >> 48) {
          at++;
        }
        fields.add(Shorts.toByteArray((short) (hashes[from] >> 48)));
        fields.add(Hashes.pack(hashes, from, at));
      }
      Object following = at < hashes.length ? chunk + 1 : "done";
      fields.addAll(
          0,
          List.of(epoch, Longs.toByteArray(listId), Packing.text(chunk), Packing.text(following)));
      if (Async.join(gate.run(Script.STAGE_LIST, fields.toArray(byte[][]::new)))
          .open()
          .is("busy")) {
        throw new Unavailable("the gate is loading another allow list");
      }
      heartbeat.run();
    }
  }
}
