package dev.sluice.ledger;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Preconditions;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Packer;
import dev.sluice.common.model.ReservationFormat;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.RulesFormat;
import dev.sluice.common.model.Stock;
import dev.sluice.common.model.Unpacker;
import java.util.ArrayList;
import java.util.List;

/**
 * The body of a journal entry; the rest of it is in columns.
 *
 * <pre>
 * u8 format | i64 parity | u8 has rules | rules? | n | (item, before, after)... | (actor, reservation)...
 * </pre>
 */
final class EntryFormat {
  private static final int FORMAT = 1;

  private EntryFormat() {}

  static byte[] encode(Entry entry) {
    Packer out = new Packer(64 + entry.changes().size() * ReservationFormat.USUAL_BYTES);
    Rules rules = entry.rules();
    out.u8(FORMAT).i64(entry.parity()).flag(rules != null);
    if (rules != null) {
      RulesFormat.write(out, rules);
    }
    out.varint(entry.stock().size());
    for (Entry.StockChange change : entry.stock()) {
      out.varint(change.item());
      for (Stock counters : List.of(change.before(), change.after())) {
        out.varint(counters.stock()).varint(counters.held()).varint(counters.confirmed());
      }
    }
    String actor = entry.actor();
    for (Entry.Change change : entry.changes()) {
      // No actor means the same as before.
      out.text(change.actor().equals(actor) ? null : change.actor());
      actor = change.actor();
      ReservationFormat.write(out, change.reservation());
    }
    return out.toBytes();
  }

  static Entry decode(
      long lane, Head head, long previous, long at, Entry.Cause cause, String actor, byte[] body) {
    Unpacker in = new Unpacker(body);
    int format = in.u8();
    Preconditions.checkState(format == FORMAT, "journal format %s needs a newer Sluice", format);
    long parity = in.i64();
    Rules rules = in.flag() ? RulesFormat.read(in) : null;
    List<Entry.StockChange> stock = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      stock.add(new Entry.StockChange(in.count(), counters(in), counters(in)));
    }
    List<Entry.Change> changes = new ArrayList<>();
    for (String by = actor; in.hasMore(); ) {
      by = requireNonNullElse(in.optionalText(), by);
      changes.add(new Entry.Change(ReservationFormat.read(in), by));
    }
    return new Entry(lane, head, previous, at, cause, actor, parity, rules, stock, changes);
  }

  private static Stock counters(Unpacker in) {
    return new Stock(in.count(), in.count(), in.count());
  }
}
