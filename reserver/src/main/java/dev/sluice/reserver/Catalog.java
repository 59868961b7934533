package dev.sluice.reserver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import dev.sluice.common.model.Sale;
import dev.sluice.common.runtime.Async;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * The sales that gateways know: a versioned index from id to key, and a description for each key. A
 * description never changes, so only the index needs compare-and-set.
 */
public final class Catalog {
  /** The index's value for an archived sale, which has no description. */
  public static final long ARCHIVED = -1;

  /** How old a reading a gateway may give to a crowd, and so how long a new sale may be unknown. */
  public static final Duration FRESH = Duration.ofMillis(100);

  /** The longest that a busy gateway may go on using an old catalog, with a margin. */
  public static final Duration STALENESS = Duration.ofMillis(300);

  private final Redis redis;
  private final byte[][] keys;

  /**
   * The index.
   *
   * @param sound false if it is missing, or comes from an earlier Redis process
   * @param keys empty if the version is the one that the reader named
   */
  public record Index(boolean sound, String version, Map<String, Long> keys) {}

  public Catalog(Redis redis) {
    this.redis = redis;
    keys = keys(redis);
  }

  static byte[][] keys(Redis redis) {
    return new byte[][] {redis.key("catalog", "index"), redis.key("catalog", "sales")};
  }

  public CompletableFuture<Index> index(String knownVersion) {
    return redis
        .run(Script.READ_CATALOG, keys, Packing.text(knownVersion))
        .thenApply(
            answer -> {
              Map<String, Long> found = new HashMap<>();
              for (List<byte[]> pair : Lists.partition(answer.list(2, byte[].class), 2)) {
                Long key = Longs.tryParse(new String(pair.get(1), ISO_8859_1));
                found.put(
                    new String(pair.get(0), ISO_8859_1), requireNonNullElse(key, Long.MIN_VALUE));
              }
              found.keySet().removeAll(Set.of(" version", " run_id"));
              return new Index(answer.is("ok"), answer.text(1), found);
            });
  }

  /** The sales with these keys, leaving out any whose description is missing or spoilt. */
  public CompletableFuture<Map<Long, Sale>> describe(Collection<Long> saleKeys) {
    if (saleKeys.isEmpty()) {
      return completedFuture(Map.of());
    }
    return redis
        .call(
            commands ->
                commands.hmget(
                    keys[1], saleKeys.stream().map(Packing::text).toArray(byte[][]::new)))
        .thenApply(
            found ->
                found.stream()
                    .flatMap(field -> field.optional().flatMap(SaleFormat::decode).stream())
                    .collect(Collectors.toMap(Sale::key, sale -> sale, (one, same) -> one)));
  }

  /** The keys that have a description. If something else has taken their hash's name, it goes. */
  public Set<Long> described() {
    if (!Set.of("hash", "none")
        .contains(Async.join(redis.call(commands -> commands.type(keys[1]))))) {
      Async.join(redis.call(commands -> commands.unlink(keys[1])));
    }
    return Async.join(redis.call(commands -> commands.hkeys(keys[1]))).stream()
        .map(field -> Longs.tryParse(new String(field, ISO_8859_1)))
        .filter(Objects::nonNull)
        .collect(Collectors.toCollection(HashSet::new));
  }

  public void add(Sale sale) {
    Async.join(
        redis.call(
            commands -> commands.hset(keys[1], Packing.text(sale.key()), SaleFormat.encode(sale))));
  }

  /** Makes the index say this, and drops these descriptions. False if it has changed since. */
  public boolean replace(Index seen, Map<String, Long> wanted, Set<Long> forget) {
    List<Object> words =
        new ArrayList<>(List.of(seen.version(), new String(Packing.token(), ISO_8859_1)));
    wanted.forEach(
        (id, key) -> {
          if (!key.equals(seen.keys().get(id))) {
            words.addAll(List.of("set", id, key));
          }
        });
    Sets.difference(seen.keys().keySet(), wanted.keySet())
        .forEach(id -> words.addAll(List.of("unset", id, "")));
    forget.forEach(key -> words.addAll(List.of("forget", key, "")));
    byte[][] arguments = words.stream().map(Packing::text).toArray(byte[][]::new);
    return Async.join(redis.run(Script.WRITE_CATALOG, keys, arguments)).is("ok");
  }
}
