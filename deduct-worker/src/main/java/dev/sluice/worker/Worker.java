package dev.sluice.worker;

import dev.sluice.common.queue.CommandLog;
import dev.sluice.common.queue.DeadLetters;
import dev.sluice.common.queue.KafkaSettings;
import dev.sluice.common.queue.Topics;
import dev.sluice.common.runtime.Loop;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Resources;
import dev.sluice.common.runtime.Role;
import dev.sluice.common.runtime.Settings;
import dev.sluice.ledger.Database;
import dev.sluice.ledger.JournalRows;
import dev.sluice.ledger.Ledger;
import dev.sluice.reserver.Redis;
import java.time.Duration;
import java.util.Optional;

/** The worker role: four loops, so that no store's trouble holds up work that does not need it. */
public final class Worker implements Role {
  private final Resources resources = new Resources();
  private final CommandLog log;
  private final Loop draining;

  public Worker(Settings settings, Metrics metrics) {
    try {
      KafkaSettings kafka = new KafkaSettings(settings);
      Database database = resources.add(new Database(settings, metrics, "worker"));
      Redis redis = resources.add(new Redis(settings));
      Topics topics = resources.add(new Topics(kafka));
      Pusher pusher = resources.add(new Pusher(redis, new JournalRows(database), metrics));

      EventPublisher events = resources.add(new EventPublisher(database, kafka, metrics));
      resources.add(new Loop("Publishing events", EventPublisher.PAUSE, events::pass).start());

      log = resources.add(new CommandLog(kafka));
      Expiry expiry = new Expiry(database, redis, topics, log::assigned, pusher, metrics);
      resources.add(new Loop("Expiring holds", Expiry.PAUSE, expiry::pass).start());

      Placement placement = new Placement(database, topics, log, metrics);
      DeadLetters deadLetters = resources.add(new DeadLetters(kafka));
      Drain drain = new Drain(new Ledger(database), log, placement, deadLetters, pusher, metrics);
      draining = resources.add(new Loop("Draining commands", Duration.ZERO, drain::pass).start());
      metrics.gauge("worker_partitions", () -> log.assigned().size());
    } catch (RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  @Override
  public Optional<String> notReady() {
    return draining
        .trouble()
        .or(() -> log.joined() ? Optional.empty() : Optional.of("not in the consumer group yet"));
  }

  @Override
  public void close() {
    resources.close();
  }
}
