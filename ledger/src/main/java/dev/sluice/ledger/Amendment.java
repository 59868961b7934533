package dev.sluice.ledger;

import dev.sluice.common.model.Code;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Stock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/** A change to a whole sale, made while it and all its lanes are locked. */
public final class Amendment {
  private final Handle handle;
  private final StoredSale stored;
  private final Posting posting;

  private Amendment(Handle handle, String id, Entry.Cause cause, String actor) {
    this.handle = handle;
    stored = SaleMaker.lock(handle, id).orElseThrow(Problem::unknownSale);
    posting = new Posting(handle, stored.sale().laneIds(), cause, actor);
  }

  /** Runs the work in one transaction, and returns the entries that it wrote. */
  public static List<Entry> make(
      Database database, String id, Entry.Cause cause, String actor, Consumer<Amendment> work) {
    return database.transaction(
        handle -> {
          Amendment amendment = new Amendment(handle, id, cause, actor);
          work.accept(amendment);
          return amendment.posting.write();
        });
  }

  public StoredSale stored() {
    return stored;
  }

  public Posting posting() {
    return posting;
  }

  public void rules(Rules rules) {
    stored.requireLive();
    rules.check();
    if (rules.equals(stored.rules())) {
      return;
    }
    if (rules.startsAt() != stored.rules().startsAt()
        && posting.now() >= stored.rules().startsAt()) {
      throw Problem.alreadyStarted();
    }
    SaleMaker.bind(
            handle.createUpdate(
                """
                update sales set starts_at = at_millis(:starts), ends_at = at_millis(:ends),
                  paused = :paused, allow_list = :allowList, list_id = :listId,
                  limit_per_buyer = :limit, item_limits = :itemLimits, hold_seconds = :hold,
                  max_hold_seconds = :maxHold, show_stock = :showStock
                where key = :key
                """),
            rules)
        .bind("key", stored.sale().key())
        .execute();
    posting.books().forEach(book -> book.amend(rules));
  }

  /** Whether this stock change has been made already. A key that made another is a problem. */
  public boolean repeats(String key, int item, int delta) {
    Optional<Boolean> same =
        handle
            .select(
                "select (item, delta) = (?, ?) from stock_changes where sale_key = ? and idempotency_key = ?",
                item,
                delta,
                stored.sale().key(),
                key)
            .mapTo(Boolean.class)
            .findOne();
    if (same.equals(Optional.of(false))) {
      throw new Problem(
          Code.IDEMPOTENCY_KEY_REUSED, "This Idempotency-Key was used for another stock change.");
    }
    return same.isPresent();
  }

  public void remember(String key, int item, int delta) {
    handle.execute(
        "insert into stock_changes values (?, ?, ?, ?)", stored.sale().key(), key, item, delta);
  }

  /** Archives a sale that has ended and holds nothing. A claim that comes later is rejected. */
  public void archive() {
    if (!stored.rules().ended(posting.now())) {
      throw new Problem(Code.NOT_ARCHIVABLE, "The sale has not ended. Set ends_at first.");
    }
    long held = Sales.stock(handle, stored.sale()).stream().mapToLong(Stock::held).sum();
    if (held > 0) {
      throw new Problem(Code.NOT_ARCHIVABLE, "Units are still held: " + held + ".");
    }
    handle.execute("update sales set archived_at = now() where key = ?", stored.sale().key());
    handle.execute("update lanes set retired = true where sale_key = ?", stored.sale().key());
    handle.execute(
        "delete from deadlines where lane = any(?)", Columns.longs(stored.sale().laneIds()));
  }
}
