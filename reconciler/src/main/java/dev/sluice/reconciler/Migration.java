package dev.sluice.reconciler;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Problem;
import dev.sluice.common.queue.Topics;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Settings;
import dev.sluice.ledger.Positions;
import dev.sluice.reserver.Unavailable;
import io.lettuce.core.RedisCommandTimeoutException;
import java.sql.SQLException;
import java.time.Duration;
import org.apache.kafka.common.errors.RetriableException;

/**
 * Creates or upgrades the schema, the topics and the catalog. Safe to repeat, even side by side.
 */
public final class Migration {
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private Migration() {}

  /** A store that has only just started, or is about to, is given some time. */
  public static void run(Settings settings) {
    try (Stores stores = new Stores(settings, new Metrics(), "migrate")) {
      patiently("PostgreSQL", stores.database()::migrate);
      patiently("Kafka", () -> ensureTopics(stores));
      patiently("Redis", new CatalogKeeper(stores)::sync);
    }
  }

  private static void patiently(String store, Runnable step) {
    Stopwatch waited = Stopwatch.createStarted();
    while (true) {
      try {
        step.run();
        return;
      } catch (RuntimeException e) {
        if (Throwables.getCausalChain(e).stream().noneMatch(Migration::mayPass)) {
          throw e;
        }
        if (waited.elapsed().compareTo(PATIENCE) > 0) {
          throw new Problem(
              Code.UNAVAILABLE, "Gave up waiting for " + store + ": " + Async.describe(e));
        }
      }
      Async.sleep(Duration.ofMillis(250));
    }
  }

  /** In PostgreSQL's codes, 08 is a failed connection and 57P03 a server that is starting. */
  private static boolean mayPass(Throwable failure) {
    return failure instanceof RetriableException
        || failure instanceof Unavailable
        || failure instanceof RedisCommandTimeoutException
        || (failure instanceof SQLException sql
            && String.valueOf(sql.getSQLState()).matches("08...|57P03"));
  }

  /** Makes sure that Kafka has every partition that a lane may be on, and the ledger likewise. */
  static void ensureTopics(Stores stores) {
    Positions positions = new Positions(stores.database());
    int known = positions.progress().positions().size();
    Topics.Identity topic = stores.topics().ensure(known);
    if (topic.partitions() > known) {
      positions.ensure(topic.id(), topic.partitions());
    }
  }
}
