package dev.sluice.reconciler;

import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Sale;
import dev.sluice.common.queue.KafkaSettings;
import dev.sluice.common.queue.Marks;
import dev.sluice.common.queue.Topics;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Resources;
import dev.sluice.common.runtime.Settings;
import dev.sluice.ledger.Book;
import dev.sluice.ledger.Database;
import dev.sluice.ledger.JournalRows;
import dev.sluice.ledger.Ledger;
import dev.sluice.ledger.Positions;
import dev.sluice.ledger.Sales;
import dev.sluice.reserver.Follower;
import dev.sluice.reserver.Inspection;
import dev.sluice.reserver.Redis;
import dev.sluice.reserver.Totals;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** The three stores, for the roles and commands that need them all. */
public final class Stores implements AutoCloseable {
  private final Resources resources = new Resources();
  private final Metrics metrics;
  private final KafkaSettings kafka;
  private final Database database;
  private final Redis redis;
  private final Topics topics;

  public Stores(Settings settings, Metrics metrics, String name) {
    this.metrics = metrics;
    try {
      kafka = new KafkaSettings(settings);
      database = resources.add(new Database(settings, metrics, name));
      redis = resources.add(new Redis(settings));
      topics = resources.add(new Topics(kafka));
    } catch (RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  public Database database() {
    return database;
  }

  public Redis redis() {
    return redis;
  }

  public Topics topics() {
    return topics;
  }

  public KafkaSettings kafka() {
    return kafka;
  }

  public Metrics metrics() {
    return metrics;
  }

  public Ledger ledger() {
    return new Ledger(database);
  }

  public Sales sales() {
    return new Sales(database);
  }

  public JournalRows journal() {
    return new JournalRows(database);
  }

  public Follower follower(long lane) {
    return new Follower(redis.gate(lane), journal());
  }

  public Inspection inspect(long lane) {
    return Async.join(redis.gate(lane).upkeep().inspect());
  }

  /** Every lane's totals. It throws if a gate is closed. */
  public List<Totals> totals(Sale sale) {
    return Async.joinAll(sale.laneIds().stream().map(lane -> redis.gate(lane).totals()));
  }

  /**
   * Brings the gates of these committed entries up to date. One that is away is left to the watch.
   */
  public void deliver(List<Entry> entries) {
    for (long lane : entries.stream().map(Entry::lane).distinct().toList()) {
      try {
        follower(lane).catchUp();
      } catch (RuntimeException e) {
        LoggerFactory.getLogger(Stores.class)
            .debug("Lane {} will get its entry later: {}", lane, Async.describe(e));
      }
    }
  }

  /** Withholds up to these units at the gate of a locked lane, and says how many it got. */
  public Map<Integer, Integer> withhold(Book book, Map<Integer, Integer> units) {
    long lane = book.lane().id();
    // Even a call that fails may have withheld something, which this entry then frees.
    book.touch();
    follower(lane).catchUp();
    Map<Integer, Integer> asked = new HashMap<>(units);
    asked.replaceAll((item, amount) -> Math.min(amount, book.stock(item).available()));
    return Async.join(redis.gate(lane).upkeep().withhold(book.lane().head(), asked));
  }

  public Marks marks() {
    return new Marks(topics, new Positions(database)::progress);
  }

  @Override
  public void close() {
    resources.close();
  }
}
