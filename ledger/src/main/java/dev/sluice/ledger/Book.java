package dev.sluice.ledger;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Line;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Status;
import dev.sluice.common.model.Stock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The ledger's rules for one lane: from a state and commands to journal entries. It does no I/O.
 * Whoever uses it first loads the stock and the buyers that the commands touch.
 */
public final class Book {
  private final LaneRow lane;
  private final Occasion occasion;
  private final Map<Integer, Stock> stock = new HashMap<>();
  private final Map<Long, Row> buyers = new HashMap<>();
  private final List<Row> written = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();
  private Head head;
  private long parity;

  // The entry in the making.
  private final Map<Integer, Stock> before = new TreeMap<>();
  private List<Entry.Change> changes = new ArrayList<>();
  private @Nullable Rules rules;
  private boolean due;

  /** When and why a transaction writes, and where its stamps come from. */
  record Occasion(long now, Entry.Cause cause, String actor, LongSupplier stamps) {}

  /** One reservation, linked to the same buyer's next. */
  private static final class Row {
    Reservation state;
    final boolean stored;
    final @Nullable Row next;
    boolean written;

    Row(Reservation state, boolean stored, @Nullable Row next) {
      this.state = state;
      this.stored = stored;
      this.next = next;
    }
  }

  Book(LaneRow lane, Occasion occasion) {
    this.lane = lane;
    this.occasion = occasion;
    this.head = lane.head();
    this.parity = lane.parity();
  }

  /** The lane as it was when it was locked. */
  public LaneRow lane() {
    return lane;
  }

  public Stock stock(int item) {
    return requireNonNull(stock.get(item), "the item's stock was not loaded");
  }

  /** Adds units to an item's stock, or takes them away. */
  public void resize(int item, int delta) {
    set(item, stock(item).resize(delta));
  }

  /** Moves units to another lane. The same token in both shows who has seen only one half. */
  public void give(Book other, int item, int units) {
    long token = occasion.stamps().getAsLong();
    resize(item, -units);
    parity ^= token;
    other.resize(item, units);
    other.parity ^= token;
  }

  /** Writes an entry even if nothing changes, which ends any withholding at the gate. */
  public void touch() {
    due = true;
  }

  void load(int item, Stock counters) {
    stock.put(item, counters);
  }

  void load(Reservation stored) {
    buyers.compute(stored.id().buyer(), (buyer, first) -> new Row(stored, true, first));
  }

  void set(int item, Stock counters) {
    before.putIfAbsent(item, stock(item));
    stock.put(item, counters);
    due = true;
  }

  void amend(Rules amended) {
    rules = amended;
    due = true;
  }

  /** Applies a command, and returns the reservation as it stands after it. */
  @CanIgnoreReturnValue
  Reservation decide(Command command) {
    Row row = find(command.claim().id());
    if (row == null) {
      row = admit(command.claim(), command.actor());
    }
    Reservation old = row.state;
    boolean held = old.status() == Status.HELD;
    long now = occasion.now();
    Reservation next =
        switch (command.kind()) {
          case RESERVE -> old;
          case CONFIRM -> held ? old.confirmed(now, command.paymentReference()) : old;
          case CANCEL -> held ? old.ended(Status.CANCELLED, now) : old;
          case REFUND, WRITE_OFF -> old.status().live() ? old.ended(Status.REFUNDED, now) : old;
          case EXTEND ->
              held && command.until() > old.expiresAt() ? old.extended(command.until()) : old;
        };
    if (next.version() != old.version()) {
      move(row, next, command.kind() == Command.Kind.WRITE_OFF, command.actor());
    }
    return next;
  }

  /** Expires a loaded reservation, if it is held and was due before the time. */
  void expire(ReservationId id, long time) {
    Row row = requireNonNull(find(id));
    if (row.state.status() == Status.HELD && row.state.expiresAt() <= time) {
      move(row, row.state.ended(Status.EXPIRED, occasion.now()), false, occasion.actor());
    }
  }

  /** Ends the entry in the making, and returns all entries. */
  List<Entry> close() {
    if (due) {
      List<Entry.StockChange> moved = new ArrayList<>(before.size());
      before.forEach((item, was) -> moved.add(new Entry.StockChange(item, was, stock(item))));
      Head next = new Head(head.version() + 1, occasion.stamps().getAsLong());
      entries.add(
          new Entry(
              lane.id(),
              next,
              head.stamp(),
              occasion.now(),
              occasion.cause(),
              occasion.actor(),
              parity,
              rules,
              moved,
              changes));
      head = next;
      before.clear();
      changes = new ArrayList<>();
      rules = null;
      due = false;
    }
    return entries;
  }

  /** The last state of each changed reservation that the tables have already, or have not. */
  List<Reservation> written(boolean stored) {
    return written.stream().filter(row -> row.stored == stored).map(row -> row.state).toList();
  }

  private @Nullable Row find(ReservationId id) {
    Row row = buyers.get(id.buyer());
    while (row != null && row.state.id().key() != id.key()) {
      row = row.next;
    }
    return row;
  }

  private Row admit(Claim claim, String actor) {
    Row others = buyers.get(claim.id().buyer());
    Code refusal = refusal(claim, others);
    Row row = new Row(Reservation.queued(claim), false, others);
    buyers.put(claim.id().buyer(), row);
    long now = occasion.now();
    move(
        row,
        refusal == null
            ? Reservation.granted(claim, now)
            : Reservation.rejected(claim, refusal, now),
        false,
        actor);
    return row;
  }

  /** The window, the pause and the allow list were the gate's to check, when the buyer asked. */
  private @Nullable Code refusal(Claim claim, @Nullable Row others) {
    if (lane.retired()) {
      return Code.ENDED;
    }
    if (!claim.withinLimits() || (others != null && overLimit(claim, others))) {
      return Code.LIMIT_REACHED;
    }
    return claim.shortage(item -> stock(item).available());
  }

  private static boolean overLimit(Claim claim, Row first) {
    int units = claim.units();
    Map<Integer, Integer> owned = new HashMap<>();
    for (Row row = first; row != null; row = row.next) {
      if (row.state.status().live()) {
        for (Line line : row.state.claim().lines()) {
          units += line.quantity();
          owned.merge(line.item(), line.quantity(), Integer::sum);
        }
      }
    }
    return units > claim.limit()
        || claim.lines().stream()
            .anyMatch(
                line ->
                    line.limit() > 0
                        && owned.getOrDefault(line.item(), 0) + line.quantity() > line.limit());
  }

  /** A rejection touches its items too, so that the gate that let it through gets their figures. */
  private void move(Row row, Reservation next, boolean writeOff, String actor) {
    for (Line line : next.claim().lines()) {
      int units = line.quantity();
      Stock counted =
          stock(line.item()).count(row.state.status(), -units).count(next.status(), units);
      set(line.item(), writeOff ? counted.resize(-Math.min(units, counted.stock())) : counted);
    }
    row.state = next;
    if (!row.written) {
      row.written = true;
      written.add(row);
    }
    changes.add(new Entry.Change(next, actor));
    if (changes.size() == Bounds.ENTRY_CHANGES) {
      var unused = close();
    }
  }
}
