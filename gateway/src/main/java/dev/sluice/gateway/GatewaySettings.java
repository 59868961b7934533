package dev.sluice.gateway;

import dev.sluice.common.runtime.Settings;
import java.time.Duration;

/** The gateway's own settings. */
record GatewaySettings(
    Settings.Address listen,
    int threads,
    int maxConnections,
    int maxInFlight,
    Duration idle,
    Duration warmUp) {
  static GatewaySettings read(Settings settings) {
    int cores = Runtime.getRuntime().availableProcessors();
    return new GatewaySettings(
        settings.address("SLUICE_GATEWAY_LISTEN", 8080),
        // Redis's and Kafka's clients have threads too, and fewer loops make larger batches.
        settings.integer("SLUICE_GATEWAY_THREADS", 1, 256, Math.max(1, cores / 2)),
        settings.integer("SLUICE_MAX_CONNECTIONS", 1, 10_000_000, 20_000),
        settings.integer("SLUICE_MAX_IN_FLIGHT", 1, 10_000_000, 16_384),
        settings.seconds("SLUICE_IDLE_SECONDS", 1, 60),
        settings.seconds("SLUICE_WARM_UP_SECONDS", 0, 15));
  }
}
