package dev.sluice.cli.faults;

import static dev.sluice.cli.faults.Fault.Trait.NEEDS_AUDIT;
import static dev.sluice.cli.faults.Fault.Trait.PORTABLE;

import dev.sluice.cli.rehearse.check.Loss;
import dev.sluice.local.RedisServer;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What can happen to one Redis and its keys. */
final class RedisFaults {
  private static final List<String> GATE_KEYS =
      List.of("meta", "records", "pending", "buyers", "allow", "staged");

  private RedisFaults() {}

  static List<Fault> all() {
    return List.of(
        lossy("Redis flushed", RedisFaults::flush).that(PORTABLE),
        lossy("Redis: a gate's key deleted", RedisFaults::deleteKey).that(PORTABLE),
        lossy("Redis: a gate's key overwritten", RedisFaults::overwriteKey),
        lossy("Redis: a gate's stock raised by hand", scene -> add(scene, "available:0"))
            .that(NEEDS_AUDIT),
        lossy("Redis: a gate's pending units raised by hand", scene -> add(scene, "pending:0"))
            .that(NEEDS_AUDIT),
        lossy("Redis: records deleted by hand", RedisFaults::deleteRecords).that(NEEDS_AUDIT),
        lossy("Redis restarted from an old snapshot", RedisFaults::restoreSnapshot),
        lossy("Redis evicting keys", scene -> starve(scene, "allkeys-random", "evicted_keys")),
        Fault.of("Redis: the catalog deleted", RedisFaults::deleteCatalog, Part.REDIS)
            .that(PORTABLE),
        Fault.of(
            "Redis out of memory",
            scene -> starve(scene, "noeviction", "errorstat_OOM"),
            Part.REDIS),
        Fault.of("Redis restarted", RedisFaults::restart, Part.REDIS),
        Fault.of("Redis restarted, with TLS and a password", RedisFaults::restart, Part.REDIS)
            .in(Topology.SECURE),
        Fault.of("Redis frozen", RedisFaults::freeze, Part.REDIS));
  }

  static Fault lossy(String name, Predicate<Scene> strike) {
    return Fault.of(name, strike, Part.REDIS).losing(Loss.REDIS_CLAIMS);
  }

  /** A figure of {@code INFO}, or 0 if it is not there yet. */
  static long info(RedisServer redis, String name) {
    Matcher figure =
        Pattern.compile("(?m)^" + name + ":(?:\\w+=)?(\\d+)")
            .matcher(redis.command("INFO", "everything"));
    return figure.find() ? Long.parseLong(figure.group(1)) : 0;
  }

  private static RedisServer redis(Scene scene) {
    return scene.servers().redis(scene.key(scene.ample(), "meta"));
  }

  private static boolean flush(Scene scene) {
    RedisServer redis = redis(scene);
    return !redis.command("DBSIZE").equals("0") && redis.command("FLUSHALL").equals("OK");
  }

  private static String anyKey(Scene scene) {
    return scene.key(scene.pick(List.of(scene.ample(), scene.scarce())), scene.pick(GATE_KEYS));
  }

  private static boolean deleteKey(Scene scene) {
    String key = anyKey(scene);
    return scene.servers().redis(key).command("DEL", key).equals("1");
  }

  private static boolean overwriteKey(Scene scene) {
    String key = anyKey(scene);
    return scene.servers().redis(key).command("SET", key, "oops", "XX").equals("OK");
  }

  private static boolean deleteCatalog(Scene scene) {
    String key = scene.rig().namespace() + ":{catalog}:" + scene.pick(List.of("index", "sales"));
    return scene.servers().redis(key).command("DEL", key).equals("1");
  }

  private static boolean add(Scene scene, String field) {
    String meta = scene.key(scene.scarce(), "meta");
    RedisServer redis = scene.servers().redis(meta);
    return redis.command("HGET", meta, "state").equals("open")
        && !redis.command("HINCRBY", meta, field, "50").isEmpty();
  }

  static boolean deleteRecords(Scene scene) {
    String records = scene.key(scene.ample(), "records");
    String script =
        "return redis.call('HDEL', KEYS[1], unpack(redis.call('HRANDFIELD', KEYS[1], 10)))";
    RedisServer redis = scene.servers().redis(records);
    return Waiting.within(10, () -> Long.parseLong(redis.command("HLEN", records)) > 10)
        && redis.command("EVAL", script, "1", records).equals("10");
  }

  private static boolean restoreSnapshot(Scene scene) {
    RedisServer redis = redis(scene);
    redis.command("SAVE");
    boolean stale = scene.sells();
    redis.kill();
    redis.start();
    return stale && info(redis, "rdb_last_load_keys_loaded") > 0;
  }

  private static boolean restart(Scene scene) {
    RedisServer redis = redis(scene);
    long before = info(redis, "process_id");
    redis.stop();
    scene.linger();
    redis.start();
    return info(redis, "process_id") != before;
  }

  private static boolean starve(Scene scene, String policy, String symptom) {
    RedisServer redis = redis(scene);
    long before = info(redis, symptom);
    redis.command(
        "CONFIG",
        "SET",
        "maxmemory-policy",
        policy,
        "maxmemory",
        Long.toString(info(redis, "used_memory") * 3 / 4));
    try {
      boolean fired = Waiting.within(10, () -> info(redis, symptom) > before);
      scene.linger();
      return fired;
    } finally {
      redis.command("CONFIG", "SET", "maxmemory", "0", "maxmemory-policy", "noeviction");
    }
  }

  private static boolean freeze(Scene scene) {
    return scene.freeze(redis(scene), () -> scene.ample().crowd().tally().inconclusivePurchases());
  }
}
