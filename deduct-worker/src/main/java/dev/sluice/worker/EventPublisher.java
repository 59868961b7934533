package dev.sluice.worker;

import com.codahale.metrics.Counter;
import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Status;
import dev.sluice.common.model.Stock;
import dev.sluice.common.queue.Events;
import dev.sluice.common.queue.KafkaSettings;
import dev.sluice.common.queue.Outlet;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.ledger.Database;
import dev.sluice.ledger.Outbox;
import dev.sluice.ledger.Sales;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Turns journal entries into events. Any worker may take any sale's turn. */
final class EventPublisher implements AutoCloseable {
  static final Duration PAUSE = Duration.ofMillis(100);

  /** After a round of this many changes, more are likely to be waiting. */
  private static final int LARGE_ROUND = 10_000;

  private static final long GAUGE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Outbox outbox;
  private final Sales sales;
  private final Outlet outlet;
  private final LoadingCache<Long, Source> sources;
  private final Counter published;
  private long gaugedAt = System.nanoTime() - GAUGE_NANOS;
  private volatile double lag;

  private record Source(Sale sale, Events events) {}

  EventPublisher(Database database, KafkaSettings kafka, Metrics metrics) {
    outbox = new Outbox(database);
    sales = new Sales(database);
    outlet = new Outlet(kafka);
    sources =
        CacheBuilder.newBuilder()
            .maximumSize(2_000)
            .build(
                CacheLoader.from(
                    key -> {
                      Sale sale = sales.byKey(key).orElseThrow().sale();
                      return new Source(sale, new Events(kafka, sale));
                    }));
    published = metrics.counter("events_total");
    metrics.gauge("event_lag_seconds", () -> lag);
  }

  boolean pass() {
    if (System.nanoTime() - gaugedAt >= GAUGE_NANOS) {
      gaugedAt = System.nanoTime();
      lag = outbox.lag();
    }
    return outbox.publish(this::publish) >= LARGE_ROUND;
  }

  private void publish(List<Outbox.Due> round) {
    Waves waves = new Waves();
    for (Outbox.Due due : round) {
      Source source = sources.getUnchecked(due.saleKey());
      Supplier<List<Stock>> overAllLanes = Suppliers.memoize(() -> sales.stock(source.sale()));
      for (Entry entry : due.entries()) {
        for (Entry.Change change : entry.changes()) {
          Reservation reservation = change.reservation();
          boolean extension = reservation.status() == Status.HELD && reservation.version() > 1;
          if (!extension) {
            waves.add(reservation.id(), source.events().reservation(reservation, entry.at()));
          }
        }
        if (entry.cause() != Entry.Cause.CREATE) {
          items(source, entry, due.soldOut(), overAllLanes, waves);
        }
      }
    }
    published.inc(waves.finish());
  }

  /** One lane's entry says exactly when a one-lane sale ran out. Other sales are added up now. */
  private static void items(
      Source source,
      Entry entry,
      Set<Integer> soldOut,
      Supplier<List<Stock>> overAllLanes,
      Waves waves) {
    for (Entry.StockChange change : entry.stock()) {
      int item = change.item();
      int available = change.after().available();
      if (source.sale().lanes().size() > 1 && (available == 0 || soldOut.contains(item))) {
        available = overAllLanes.get().get(item).available();
      }
      if (available == 0 ? soldOut.add(item) : soldOut.remove(item)) {
        waves.add(List.of(source.sale().key(), item), source.events().item(item, available, entry));
      }
    }
  }

  @Override
  public void close() {
    outlet.close();
  }

  /**
   * A send may fail while a later one succeeds. So a key's next event goes out only after Kafka has
   * acknowledged the one before it.
   */
  private final class Waves {
    private final Map<Object, Integer> seen = new HashMap<>();
    private final List<List<ProducerRecord<byte[], byte[]>>> later = new ArrayList<>();
    private int events;

    void add(Object key, ProducerRecord<byte[], byte[]> event) {
      int before = seen.merge(key, 1, Integer::sum) - 1;
      events++;
      if (before == 0) {
        outlet.send(event);
        return;
      }
      if (later.size() < before) {
        later.add(new ArrayList<>());
      }
      later.get(before - 1).add(event);
    }

    int finish() {
      outlet.flush();
      for (List<ProducerRecord<byte[], byte[]>> wave : later) {
        wave.forEach(outlet::send);
        outlet.flush();
      }
      return events;
    }
  }
}
