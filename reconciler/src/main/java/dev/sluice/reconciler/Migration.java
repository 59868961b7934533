package dev.sluice.reconciler;

import dev.sluice.common.queue.Topics;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Settings;
import dev.sluice.ledger.Positions;

/**
 * Creates or upgrades the schema, the topics and the catalog. Safe to repeat, even side by side.
 */
public final class Migration {
  private Migration() {}

  public static void run(Settings settings) {
    try (Stores stores = new Stores(settings, new Metrics(), "migrate")) {
      stores.database().migrate();
      ensureTopics(stores);
      var unused = new CatalogKeeper(stores).sync();
    }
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
