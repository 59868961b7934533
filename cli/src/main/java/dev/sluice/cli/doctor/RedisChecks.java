package dev.sluice.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Settings;
import dev.sluice.reserver.Redis;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The checks of one Redis primary. */
final class RedisChecks {
  private static final long SLOW_MICROS = 50_000;

  private final RedisAsyncCommands<byte[], byte[]> redis;
  private final Findings findings;
  private final Map<String, String> info = new HashMap<>();

  private RedisChecks(RedisAsyncCommands<byte[], byte[]> redis, Findings findings) {
    this.redis = redis;
    this.findings = findings;
    for (String line : Async.join(redis.info()).lines().toList()) {
      int colon = line.indexOf(':');
      if (colon > 0) {
        info.put(line.substring(0, colon), line.substring(colon + 1));
      }
    }
  }

  static void run(Settings settings, Findings findings) {
    try (Redis redis = new Redis(settings)) {
      List<RedisAsyncCommands<byte[], byte[]>> primaries = redis.primaries();
      for (RedisAsyncCommands<byte[], byte[]> primary : primaries) {
        RedisChecks checks = new RedisChecks(primary, findings);
        checks.server(primaries.size() > 1);
        checks.memory();
        checks.latency();
      }
    }
  }

  private void server(boolean oneOfMany) {
    String version = text("redis_version");
    String node = oneOfMany ? "node " + Async.join(redis.clusterMyId()) + ", " : "";
    findings.require(
        "version",
        Integer.parseInt(version.replaceFirst("\\..*", "")) >= 7,
        node + version,
        "Use Redis 7 or newer, or Valkey.");
    findings.require(
        "role",
        text("role").equals("master"),
        text("role").equals("master") ? "primary" : "replica",
        "Point SLUICE_REDIS_URL at the primary, or at its Sentinels.");
    findings.prefer(
        "replicas",
        number("connected_slaves") > 0,
        text("connected_slaves"),
        "Add a replica with failover: nothing is sold while Redis is away.");
    findings.clock(() -> millis(Async.join(redis.time())));
  }

  private void memory() {
    String policy = text("maxmemory_policy");
    long limit = number("maxmemory");
    long used = number("used_memory");
    findings.require(
        "eviction policy",
        !policy.startsWith("allkeys"),
        policy,
        "Set maxmemory-policy to noeviction: an evicted key closes its gate.");
    findings.prefer(
        "memory",
        limit > 0 && used < limit * 0.8,
        (used >> 20) + " MiB used, " + (limit > 0 ? "of " + (limit >> 20) : "no limit"),
        limit > 0
            ? "Raise maxmemory, or archive ended sales."
            : "Set maxmemory, so that a full Redis refuses purchases instead of being killed.");
  }

  private void latency() {
    try {
      long slow = setting("slowlog-log-slower-than");
      findings.prefer(
          "slow log",
          slow > 0 && slow <= SLOW_MICROS,
          slow < 0 ? "off" : "over " + slow / 1000 + " ms",
          "Set slowlog-log-slower-than to 10000, to see what stalls a sale.");
      long monitor = setting("latency-monitor-threshold");
      findings.prefer(
          "latency monitor",
          monitor > 0,
          monitor > 0 ? "over " + monitor + " ms" : "off",
          "Set latency-monitor-threshold to 25, to see stalls from forks and disks.");
      long stalls =
          Async.join(redis.slowlogGet(128)).stream()
              .filter(
                  entry ->
                      entry instanceof List<?> fields
                          && fields.get(2) instanceof Long micros
                          && micros > SLOW_MICROS)
              .count();
      findings.prefer(
          "slow calls",
          stalls == 0,
          stalls + " over 50 ms in the slow log",
          "See SLOWLOG GET: each of these stalled every sale on this server.");
    } catch (RedisCommandExecutionException e) {
      findings.prefer(
          "slow log",
          false,
          "CONFIG or SLOWLOG is not allowed",
          "Check slowlog-log-slower-than and latency-monitor-threshold with your provider.");
    }
  }

  private long setting(String name) {
    return Long.parseLong(Async.join(redis.configGet(name)).getOrDefault(name, "-1"));
  }

  private static long millis(List<byte[]> time) {
    return Long.parseLong(new String(time.get(0), UTF_8)) * 1000
        + Long.parseLong(new String(time.get(1), UTF_8)) / 1000;
  }

  private String text(String field) {
    return info.getOrDefault(field, "0");
  }

  private long number(String field) {
    return Long.parseLong(text(field));
  }
}
