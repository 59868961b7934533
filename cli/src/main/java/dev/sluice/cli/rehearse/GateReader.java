package dev.sluice.cli.rehearse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.rehearse.check.Books.GateFigures;
import dev.sluice.cli.rehearse.check.Offer;
import dev.sluice.common.runtime.Async;
import dev.sluice.reserver.Redis;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/** Reads one sale's gates straight from Redis, without the scripts that serve them. */
public final class GateReader {
  private final Redis redis;
  private final String namespace;
  private final Offer offer;
  private final long saleKey;

  GateReader(Venue venue, Offer offer) {
    this.offer = offer;
    redis = venue.stores().redis();
    namespace = venue.namespace();
    saleKey = venue.stores().sales().get(offer.sale()).sale().key();
  }

  /** The id under which the stores know a lane. */
  public long lane(int number) {
    return saleKey + number;
  }

  public String key(int lane, String name) {
    return namespace + ":{" + lane(lane) + "}:" + name;
  }

  public boolean open() {
    return figures().stream().allMatch(GateFigures::open);
  }

  List<GateFigures> figures() {
    return IntStream.range(0, offer.lanes()).mapToObj(this::figures).toList();
  }

  private GateFigures figures(int lane) {
    Map<String, String> meta = new HashMap<>();
    long claims = 0;
    for (RedisAsyncCommands<byte[], byte[]> primary : redis.primaries()) {
      try {
        // The hash of claims has one field more, which keeps it from being empty.
        claims = Async.join(primary.hlen(key(lane, "pending").getBytes(UTF_8))) - 1;
        Async.join(primary.hgetall(key(lane, "meta").getBytes(UTF_8)))
            .forEach(
                (field, value) -> meta.put(new String(field, UTF_8), new String(value, UTF_8)));
        break;
      } catch (RedisCommandExecutionException e) {
        LoggerFactory.getLogger(GateReader.class)
            .debug("Lane {} is not on this node: {}", lane, e.getMessage());
      }
    }
    ToLongFunction<String> number = field -> Long.parseLong(meta.getOrDefault(field, "0"));
    List<Long> free =
        IntStream.range(0, offer.items())
            .mapToObj(
                item ->
                    number.applyAsLong("available:" + item) - number.applyAsLong("pending:" + item))
            .toList();
    return new GateFigures(lane, "open".equals(meta.get("state")) && claims >= 0, claims, free);
  }
}
