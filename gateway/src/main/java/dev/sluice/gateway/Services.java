package dev.sluice.gateway;

import dev.sluice.common.queue.CommandSender;
import dev.sluice.reserver.Redis;

/** What all event loops share. Every part is thread-safe. */
record Services(
    GatewaySettings settings,
    Redis redis,
    CommandSender sender,
    Callers callers,
    Cors cors,
    Meters meters) {}
