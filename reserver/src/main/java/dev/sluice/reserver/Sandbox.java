package dev.sluice.reserver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Journal;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Stock;
import dev.sluice.common.queue.CommandFormat;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Settings;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A private catalog and gate for a gateway to warm up on. No ledger knows them, and their keys
 * expire, so a gateway that dies meanwhile leaves nothing behind.
 */
public final class Sandbox implements AutoCloseable {
  public static final String SALE_ID = "warm-up";

  private static final Duration LIFE = Duration.ofMinutes(1);

  /** Its key is the lane that workers skip. */
  private static final Sale SALE =
      new Sale(SALE_ID, CommandFormat.NO_LANE, 1, List.of("a", "b"), List.of(0), false);

  private static final Rules RULES =
      new Rules(1, 0, false, false, 0, 2, List.of(0, 1), 600, 600, false);

  private static final Journal EMPTY =
      new Journal() {
        @Override
        public List<Entry> after(long lane, long version, int limit) {
          return List.of();
        }

        @Override
        public long[] allowList(long lane) {
          return new long[0];
        }
      };

  private final Redis redis;
  private final Gate gate;

  public Sandbox(Settings settings) {
    redis = new Redis(settings, ":warm-up:" + new String(Packing.token(), ISO_8859_1));
    gate = redis.gate(SALE.key());
  }

  public Redis redis() {
    return redis;
  }

  /** Forgets all buyers, and puts this many units of each item on sale. */
  public void restock(int units) {
    Catalog catalog = new Catalog(redis);
    catalog.add(SALE);
    var unused =
        catalog.replace(Async.join(catalog.index("")), Map.of(SALE.id(), SALE.key()), Set.of());
    Async.join(gate.upkeep().drop());
    GateBuilder builder =
        GateBuilder.close(gate, EMPTY, Async.join(gate.upkeep().inspect())).orElseThrow();
    Async.joinAll(keys().map(key -> redis.call(commands -> commands.expire(key, LIFE))));
    builder.settle(new Head(1, 1), 0, RULES, Collections.nCopies(2, new Stock(units, 0, 0)));
    builder.open(true);
  }

  private Stream<byte[]> keys() {
    return Stream.concat(
        Arrays.stream(Gate.Key.values()).map(gate::key), Stream.of(Catalog.keys(redis)));
  }

  @Override
  public void close() {
    try (redis) {
      Async.joinAll(keys().map(key -> redis.call(commands -> commands.unlink(key))));
    }
  }
}
