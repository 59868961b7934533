package dev.sluice.reserver;

import com.google.common.net.HostAndPort;
import dev.sluice.common.runtime.Async;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import io.lettuce.core.sentinel.api.StatefulRedisSentinelConnection;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Opens connections to whatever kind of Redis the URL leads to. One thread uses it. */
final class Dialer implements AutoCloseable {
  private final RedisSettings settings;
  private final ClientResources resources;
  private final RedisClient client;
  private @Nullable RedisClusterClient clusterClient;
  private @Nullable StatefulRedisSentinelConnection<String, String> sentinel;

  /**
   * An open connection.
   *
   * @param address where it was opened to
   */
  record Wire(
      StatefulConnection<byte[], byte[]> connection,
      RedisClusterAsyncCommands<byte[], byte[]> commands,
      HostAndPort address) {}

  Dialer(RedisSettings settings) {
    this.settings = settings;
    resources =
        ClientResources.builder()
            .ioThreadPoolSize(2)
            .computationThreadPoolSize(2)
            .reconnectDelay(Delay.constant(Duration.ofMillis(200)))
            .commandLatencyRecorder(CommandLatencyRecorder.disabled())
            .build();
    client = RedisClient.create(resources);
    // A new connection is how Sluice finds the new primary, so Lettuce must not make it quietly.
    client.setOptions(options().mutate().autoReconnect(false).build());
  }

  /** Where the primary is now. */
  HostAndPort address() {
    RedisURI uri = settings.uri();
    if (uri.getSentinels().isEmpty()) {
      return HostAndPort.fromParts(uri.getHost(), uri.getPort());
    }
    try {
      if (sentinel == null) {
        sentinel = client.connectSentinel(uri);
      }
      if (sentinel.sync().getMasterAddrByName(uri.getSentinelMasterId())
          instanceof InetSocketAddress found) {
        return HostAndPort.fromParts(found.getHostString(), found.getPort());
      }
      throw new RedisException("Sentinel knows no primary called " + uri.getSentinelMasterId());
    } catch (RuntimeException e) {
      if (sentinel != null) {
        sentinel.close();
        sentinel = null;
      }
      throw e;
    }
  }

  Wire dial() {
    HostAndPort address = address();
    RedisURI given = settings.uri();
    RedisURI uri =
        RedisURI.Builder.redis(address.getHost(), address.getPort())
            .withSsl(given)
            .withAuthentication(given)
            .withDatabase(given.getDatabase())
            .withTimeout(RedisSettings.TIMEOUT)
            .build();
    if (clusterClient == null) {
      StatefulRedisConnection<byte[], byte[]> single = client.connect(ByteArrayCodec.INSTANCE, uri);
      if (!clustered(single)) {
        return new Wire(single, single.async(), address);
      }
      single.close();
      clusterClient = RedisClusterClient.create(resources, uri);
      clusterClient.setOptions(
          ClusterClientOptions.builder(options())
              .topologyRefreshOptions(
                  ClusterTopologyRefreshOptions.builder()
                      .enablePeriodicRefresh(Duration.ofSeconds(2))
                      .adaptiveRefreshTriggersTimeout(Duration.ofMillis(500))
                      .build())
              .build());
    }
    var cluster = clusterClient.connect(ByteArrayCodec.INSTANCE);
    // Lettuce dials a node on first use, and rejects that command. A node that is down stays so.
    Async.joinAll(
        cluster.getPartitions().stream()
            .filter(node -> !node.hasNoSlots())
            .map(
                node ->
                    cluster.getConnectionAsync(node.getUri().getHost(), node.getUri().getPort()))
            .map(dialled -> dialled.handle((connection, failure) -> failure == null)));
    return new Wire(cluster, cluster.async(), address);
  }

  private static boolean clustered(StatefulRedisConnection<byte[], byte[]> connection) {
    try {
      return !connection.sync().clusterInfo().isEmpty();
    } catch (RedisCommandExecutionException notACluster) {
      return false;
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private ClientOptions options() {
    return ClientOptions.builder()
        .protocolVersion(ProtocolVersion.RESP2)
        .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
        .requestQueueSize(65_536)
        .timeoutOptions(TimeoutOptions.enabled(RedisSettings.TIMEOUT))
        .socketOptions(
            SocketOptions.builder().connectTimeout(Duration.ofSeconds(1)).keepAlive(true).build())
        .sslOptions(settings.ssl())
        .build();
  }

  @Override
  public void close() {
    if (clusterClient != null) {
      clusterClient.shutdown(Duration.ZERO, RedisSettings.TIMEOUT);
    }
    client.shutdown(Duration.ZERO, RedisSettings.TIMEOUT);
    resources.shutdown(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
  }
}
