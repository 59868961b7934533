package dev.sluice.cli.run;

import dev.sluice.admin.Admin;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Role;
import dev.sluice.common.runtime.Settings;
import dev.sluice.gateway.Gateway;
import dev.sluice.reconciler.Reconciler;
import dev.sluice.worker.Worker;
import java.util.Locale;

/** The roles, in the order in which they start. They stop in reverse, so the worker goes last. */
enum RoleName {
  WORKER("Decide queued purchases, expire holds and publish events."),
  RECONCILER("Watch, rebuild and audit the gates in Redis."),
  ADMIN("Serve the operators' API and the console."),
  GATEWAY("Serve the buyers' API.");

  private final String purpose;

  RoleName(String purpose) {
    this.purpose = purpose;
  }

  String command() {
    return name().toLowerCase(Locale.ROOT);
  }

  String purpose() {
    return purpose;
  }

  Role start(Settings settings, Metrics metrics) {
    return switch (this) {
      case WORKER -> new Worker(settings, metrics);
      case RECONCILER -> new Reconciler(settings, metrics);
      case ADMIN -> new Admin(settings, metrics);
      case GATEWAY -> new Gateway(settings, metrics);
    };
  }
}
