package dev.sluice.ledger;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Lane;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Stock;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Update;

/** Creates, replaces and deletes sales. */
public final class SaleMaker {
  private final SecureRandom random = new SecureRandom();
  private final Database database;

  /** What a request to create a sale came to. */
  public enum Outcome {
    CREATED,
    REPLACED,
    UNCHANGED
  }

  public SaleMaker(Database database) {
    this.database = database;
  }

  /**
   * Creates the sale, or replaces one that has not started. Its allow list carries over.
   *
   * @param retire shuts the gates of the sale that is replaced, or throws if one has started
   */
  public Outcome put(SaleDraft draft, String actor, Consumer<Sale> retire) {
    return database.transaction(
        handle -> {
          handle.execute(
              "select pg_advisory_xact_lock(hashtext(current_schema || ?), 3)", draft.id());
          StoredSale old = lock(handle, draft.id()).orElse(null);
          if (old == null) {
            create(handle, draft, random.nextLong(), new long[0], actor);
            return Outcome.CREATED;
          }
          if (old.request().equals(draft.digest())) {
            return Outcome.UNCHANGED;
          }
          long[] listed = AllowLists.read(handle, old.sale());
          delete(handle, old, retire);
          create(handle, draft, old.sale().salt(), listed, actor);
          return Outcome.REPLACED;
        });
  }

  public void delete(String id, Consumer<Sale> retire) {
    database.transaction(
        handle -> delete(handle, lock(handle, id).orElseThrow(Problem::unknownSale), retire));
  }

  static Optional<StoredSale> lock(Handle handle, String id) {
    return Sales.select(handle, "where id = ? for no key update", id).findOne();
  }

  static Update bind(Update update, Rules rules) {
    return update
        .bind("starts", rules.startsAt())
        .bind("ends", rules.endsAt())
        .bind("paused", rules.paused())
        .bind("allowList", rules.allowList())
        .bind("listId", rules.listId())
        .bind("limit", rules.limit())
        .bind("itemLimits", Columns.ints(rules.itemLimits()))
        .bind("hold", rules.holdSeconds())
        .bind("maxHold", rules.maxHoldSeconds())
        .bind("showStock", rules.showStock());
  }

  @CanIgnoreReturnValue
  private static int delete(Handle handle, StoredSale old, Consumer<Sale> retire) {
    Sale sale = old.sale();
    Posting locked = new Posting(handle, sale.laneIds(), Entry.Cause.RULES, "");
    boolean sold =
        handle
            .select(
                "select exists (select from reservations where lane = any(?))",
                Columns.longs(sale.laneIds()))
            .mapTo(Boolean.class)
            .one();
    if (sold || locked.now() >= old.rules().startsAt()) {
      throw Problem.alreadyStarted();
    }
    retire.accept(sale);
    handle.execute("delete from journal where lane = any(?)", Columns.longs(sale.laneIds()));
    return handle.execute("delete from sales where key = ?", sale.key());
  }

  private void create(Handle handle, SaleDraft draft, long salt, long[] listed, String actor) {
    long now = handle.select("select millis(clock_timestamp())").mapTo(Long.class).one();
    Rules asked = draft.rules();
    Rules rules =
        new Rules(
            asked.startsAt() == 0 ? now : asked.startsAt(),
            asked.endsAt(),
            asked.paused(),
            asked.allowList(),
            listed.length == 0 ? 0 : AllowLists.newId(),
            asked.limit(),
            asked.itemLimits(),
            asked.holdSeconds(),
            asked.maxHoldSeconds(),
            asked.showStock());
    rules.check();
    long key = random.nextLong(1, 1L << 46) * Bounds.LANES;
    Sale sale =
        new Sale(
            draft.id(),
            key,
            salt,
            draft.skus(),
            partitions(handle, draft.lanes()),
            draft.rehearsal());
    insert(handle, sale, rules, draft);
    if (listed.length > 0) {
      AllowLists.write(handle, sale, listed);
    }
    Posting posting = new Posting(handle, sale.laneIds(), Entry.Cause.CREATE, actor);
    for (Book book : posting.books()) {
      book.amend(rules);
      for (int item = 0; item < sale.skus().size(); item++) {
        book.load(item, Stock.NONE);
        book.resize(item, sale.share(draft.stock().get(item), item, book.lane().id()));
      }
    }
    var unused = posting.write();
  }

  private static void insert(Handle handle, Sale sale, Rules rules, SaleDraft draft) {
    bind(
            handle.createUpdate(
                """
                with sale as (
                  insert into sales values (:key, :id, :salt, :skus, :partitions, :rehearsal, :request,
                    at_millis(:starts), at_millis(:ends), :paused, :allowList, :listId, :limit,
                    :itemLimits, :hold, :maxHold, :showStock)
                ), outbox as (
                  insert into outboxes values (:key, :soldOut)
                )
                insert into lanes (id, sale_key, partition, items)
                select :key + n - 1, :key, partition, :items
                from unnest(:partitions) with ordinality p (partition, n)
                """),
            rules)
        .bind("key", sale.key())
        .bind("id", sale.id())
        .bind("salt", sale.salt())
        .bind("skus", Columns.texts(sale.skus(), sku -> sku))
        .bind("partitions", Columns.ints(sale.lanes(), Lane::partition))
        .bind("rehearsal", sale.rehearsal())
        .bind("request", draft.digest())
        .bind("items", sale.skus().size())
        .bind(
            "soldOut",
            Columns.array(
                IntStream.range(0, sale.skus().size())
                    .filter(item -> draft.stock().get(item) == 0)
                    .toArray()))
        .execute();
  }

  /** The partitions with the fewest lanes of sales that have not ended. */
  private static List<Integer> partitions(Handle handle, int lanes) {
    List<Integer> quietest =
        handle
            .select(
                """
                select partition from positions p order by (
                  select count(*) from lanes l join sales s on s.key = l.sale_key
                  where l.partition = p.partition and not retired and coalesce(ends_at > now(), true)
                ), partition
                """)
            .mapTo(Integer.class)
            .list();
    if (quietest.isEmpty()) {
      throw new Problem(Code.UNAVAILABLE, "The ledger knows no partitions; run: sluice migrate");
    }
    return IntStream.range(0, lanes)
        .mapToObj(lane -> quietest.get(lane % quietest.size()))
        .toList();
  }
}
