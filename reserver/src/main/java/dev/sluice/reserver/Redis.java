package dev.sluice.reserver;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Loop;
import dev.sluice.common.runtime.Settings;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The connection to Redis. No call blocks, and none is queued while Redis is away: it fails with
 * {@link Unavailable}. Any other failure leaves the outcome unknown. A thread of its own replaces a
 * connection that is closed, silent, or to a server that is no longer the primary.
 */
public final class Redis implements AutoCloseable {
  private static final int MIGRATION_TRIES = 20;
  private static final Executor SHORTLY =
      CompletableFuture.delayedExecutor(25, TimeUnit.MILLISECONDS, Runnable::run);

  private final String namespace;
  private final Dialer dialer;
  private final Map<Script, Bundler> bundlers =
      Maps.toMap(
          EnumSet.of(
              Script.CLAIM_UNITS, Script.APPLY_ENTRY, Script.READ_RECORDS, Script.INSPECT_GATE),
          script -> new Bundler((keys, arguments) -> evaluate(script, keys, arguments)));
  private final Loop keeper = Loop.every("Reaching Redis", Duration.ofMillis(500), this::keep);
  private final CompletableFuture<Boolean> tried = new CompletableFuture<>();
  private volatile Dialer.@Nullable Wire wire;
  private volatile Dialer.@Nullable Wire suspect;
  private volatile String lastFailure = "not connected yet";

  public Redis(Settings environment) {
    this(environment, "");
  }

  /** A connection whose keys all lie apart from the real ones, under a prefix of their own. */
  Redis(Settings environment, String prefix) {
    RedisSettings settings = RedisSettings.read(environment);
    namespace = settings.namespace() + prefix;
    dialer = new Dialer(settings);
    keeper.start();
  }

  public Gate gate(long lane) {
    return new Gate(this, lane);
  }

  public boolean connected() {
    return usable() != null;
  }

  /** A connection to each primary, for checks of the servers themselves. */
  public List<RedisAsyncCommands<byte[], byte[]>> primaries() {
    Async.join(tried);
    Dialer.Wire current = usable();
    if (current == null) {
      throw away();
    }
    if (current.connection() instanceof StatefulRedisClusterConnection<byte[], byte[]> cluster) {
      return cluster.getPartitions().stream()
          .filter(node -> node.getRole().isUpstream() && !node.hasNoSlots())
          .map(node -> cluster.getConnection(node.getNodeId()).async())
          .toList();
    }
    return List.of(((StatefulRedisConnection<byte[], byte[]>) current.connection()).async());
  }

  /** Every key's name is made here. Keys with one tag lie on one Cluster node. */
  byte[] key(Object tag, String name) {
    return Packing.text(namespace + ":{" + tag + "}:" + name);
  }

  /** In a Cluster a script may touch only one gate, so nothing is bundled there. */
  CompletableFuture<Answer> run(Script script, byte[][] keys, byte[]... arguments) {
    Bundler bundler = bundlers.get(script);
    Dialer.Wire current = wire;
    return bundler == null
            || current == null
            || current.connection() instanceof StatefulRedisClusterConnection
        ? evaluate(script, keys, arguments).thenApply(answers -> answers.get(0))
        : bundler.run(keys, arguments);
  }

  private CompletableFuture<List<Answer>> evaluate(
      Script script, byte[][] keys, byte[][] arguments) {
    return this.<List<Object>>call(
            redis -> redis.evalsha(script.sha(), ScriptOutputType.MULTI, keys, arguments))
        .exceptionallyCompose(
            failure ->
                refused(failure, "NOSCRIPT")
                    ? call(
                        redis ->
                            redis.eval(script.source(), ScriptOutputType.MULTI, keys, arguments))
                    : failedFuture(failure))
        .thenApply(answers -> Lists.transform(answers, answer -> new Answer((List<?>) answer)));
  }

  <T> CompletableFuture<T> call(
      Function<RedisClusterAsyncCommands<byte[], byte[]>, CompletionStage<T>> command) {
    return tried.isDone() ? send(command, 1) : tried.thenCompose(ready -> send(command, 1));
  }

  /** The id of the process that has this key, asked outside a script. Empty if it will not say. */
  CompletableFuture<String> runId(byte[] key) {
    return call(redis -> {
          Dialer.Wire current = wire;
          if (current != null
              && current.connection()
                  instanceof StatefulRedisClusterConnection<byte[], byte[]> cluster) {
            RedisClusterNode node = cluster.getPartitions().getMasterBySlot(SlotHash.getSlot(key));
            return cluster
                .getConnectionAsync(node.getNodeId())
                .thenCompose(one -> one.async().info("server"));
          }
          return redis.info("server");
        })
        .thenApply(info -> info.replaceFirst("(?s).*\nrun_id:(\\w+).*|^.*", "$1"))
        .exceptionallyCompose(
            failure ->
                refused(failure, "NOPERM") || refused(failure, "ERR")
                    ? completedFuture("")
                    : failedFuture(failure));
  }

  private <T> CompletableFuture<T> send(
      Function<RedisClusterAsyncCommands<byte[], byte[]>, CompletionStage<T>> command,
      int attempt) {
    Dialer.Wire current = usable();
    if (current == null) {
      return failedFuture(away());
    }
    CompletableFuture<T> sent;
    try {
      sent = command.apply(current.commands()).toCompletableFuture();
    } catch (RedisException e) {
      return failedFuture(new Unavailable(Async.describe(e)));
    }
    return sent.exceptionallyCompose(
        thrown -> {
          Throwable failure = Async.cause(thrown);
          String message = Async.describe(failure);
          if (message.startsWith("TRYAGAIN") && attempt < MIGRATION_TRIES) {
            return CompletableFuture.supplyAsync(() -> attempt + 1, SHORTLY)
                .thenCompose(next -> send(command, next));
          }
          if (failure instanceof RedisCommandTimeoutException
              || message.startsWith("READONLY")
              || message.startsWith("MOVED")) {
            lastFailure = message;
            suspect = current;
            keeper.wake();
          }
          boolean neverRan =
              failure instanceof RedisCommandExecutionException
                  || message.startsWith("Currently not connected");
          return failedFuture(neverRan ? new Unavailable(message) : failure);
        });
  }

  /** One silent Cluster node is no reason to stop using the others. */
  private Dialer.@Nullable Wire usable() {
    Dialer.Wire current = wire;
    return current != null
            && (current.connection() instanceof StatefulRedisClusterConnection
                || (!current.equals(suspect) && current.connection().isOpen()))
        ? current
        : null;
  }

  private void keep() {
    try {
      Dialer.Wire old = wire;
      if (old != null
          && !old.equals(suspect)
          && usable() != null
          && old.address().equals(dialer.address())) {
        return;
      }
      wire = dialer.dial();
      if (old != null) {
        // Calls that are still out get their time.
        CompletableFuture.delayedExecutor(RedisSettings.TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
            .execute(old.connection()::close);
      }
    } catch (RuntimeException e) {
      lastFailure = Async.describe(e);
      throw e;
    } finally {
      tried.complete(true);
    }
  }

  private Unavailable away() {
    return new Unavailable("Redis is not reachable: " + lastFailure);
  }

  private static boolean refused(Throwable failure, String word) {
    return Async.cause(failure) instanceof Unavailable && Async.describe(failure).startsWith(word);
  }

  @Override
  public void close() {
    keeper.close();
    wire = null;
    tried.complete(true);
    dialer.close();
  }
}
