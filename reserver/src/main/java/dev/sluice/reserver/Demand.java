package dev.sluice.reserver;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.sluice.common.model.Unpacker;
import dev.sluice.common.runtime.Async;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/**
 * What lanes that have run dry are being asked for. Gateways post it, and the balancer takes it.
 */
public final class Demand {
  private final Redis redis;
  private final byte[] key;
  private final long poster = ThreadLocalRandom.current().nextLong();

  public Demand(Redis redis) {
    this.redis = redis;
    key = redis.key("catalog", "demand");
  }

  /**
   * Says how many units of each item this poster's waiting buyers want, in place of its last word.
   */
  public CompletableFuture<Boolean> post(long lane, Map<Integer, Integer> units) {
    byte[] request = Bytes.concat(Longs.toByteArray(lane), Packing.amounts(units));
    return redis.call(commands -> commands.hset(key, Packing.text(lane + ":" + poster), request));
  }

  /** Units by lane and item, over all posters since the last call. */
  public Map<Long, Map<Integer, Integer>> take() {
    Map<Long, Map<Integer, Integer>> lanes = new HashMap<>();
    for (byte[] request :
        Async.join(redis.run(Script.TAKE_DEMAND, new byte[][] {key})).list(1, byte[].class)) {
      Unpacker in = new Unpacker(request);
      Map<Integer, Integer> wanted = lanes.computeIfAbsent(in.i64(), lane -> new HashMap<>());
      Packing.amounts(in).forEach((item, units) -> wanted.merge(item, units, Integer::sum));
    }
    return lanes;
  }
}
