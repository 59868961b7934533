package dev.sluice.baseline;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.springframework.context.annotation.Profile;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Component;

/** A Redisson lock in place of the script, held for just one read and one write. */
@Component
@Profile("lock")
class LockGate implements Gate {
  private static final int LEASE_SECONDS = 10;

  private final RedissonClient redisson;
  private final StringRedisTemplate redis;

  LockGate(RedissonClient redisson, StringRedisTemplate redis) {
    this.redisson = redisson;
    this.redis = redis;
  }

  @Override
  public Outcome claim(Order order) {
    List<String> keys = Keys.of(order);
    RLock lock = redisson.getLock(Keys.lock(order.sale()));
    lock.lock(LEASE_SECONDS, TimeUnit.SECONDS);
    try {
      return claimLocked(order, keys);
    } finally {
      lock.unlock();
    }
  }

  private Outcome claimLocked(Order order, List<String> keys) {
    List<Integer> found =
        redis.opsForValue().multiGet(keys).stream()
            .map(value -> value == null ? 0 : Integer.parseInt(value))
            .toList();
    if (found.get(Keys.ORDER) != 0) {
      return Outcome.ACCEPTED;
    }
    int units = found.get(Keys.BOUGHT) + order.units();
    if (units > found.get(Keys.LIMIT)) {
      return Outcome.LIMIT_REACHED;
    }
    Map<String, String> writes = new HashMap<>();
    writes.put(keys.get(Keys.ORDER), "1");
    writes.put(keys.get(Keys.BOUGHT), Integer.toString(units));
    int position = Keys.FIRST_STOCK;
    for (Order.Line line : order.items()) {
      int stock = found.get(position);
      if (stock < line.quantity()) {
        return stock == 0 ? Outcome.SOLD_OUT : Outcome.INSUFFICIENT_STOCK;
      }
      writes.put(keys.get(position++), Integer.toString(stock - line.quantity()));
    }
    redis.opsForValue().multiSet(writes);
    return Outcome.ACCEPTED;
  }
}
