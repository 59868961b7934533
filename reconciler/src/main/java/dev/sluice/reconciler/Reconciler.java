package dev.sluice.reconciler;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.common.queue.CommandSender;
import dev.sluice.common.runtime.Loop;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Resources;
import dev.sluice.common.runtime.Role;
import dev.sluice.common.runtime.Settings;
import dev.sluice.ledger.Audits;
import dev.sluice.ledger.Leadership;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The reconciler role. Any number may run; the leader does the work. */
public final class Reconciler implements Role {
  static final String ACTOR = "reconciler";

  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Duration FOR_EVER = Duration.ofDays(365);

  private final Resources resources = new Resources();
  private final Stores stores;
  private final Leadership leadership;
  private final Loop electing;
  private volatile double auditAge = Double.NaN;
  private boolean schemaSeen;

  public Reconciler(Settings settings, Metrics metrics) {
    Duration auditInterval = settings.seconds("SLUICE_AUDIT_INTERVAL_SECONDS", 1, 3600);
    Duration archiveAfter = settings.seconds("SLUICE_ARCHIVE_AFTER_SECONDS", 0, 30 * 24 * 3600);
    stores = resources.add(new Stores(settings, metrics, ACTOR));
    leadership = resources.add(new Leadership(stores.database()));
    List.of("rebuilds_total", "alarms_total", "drift_found_total", "drift_repaired_total")
        .forEach(metrics::counter);
    metrics.gauge("reconciler_leader", () -> leadership.leading() ? 1 : 0);
    metrics.gauge("last_audit_age_seconds", () -> auditAge);

    Repairs repairs = resources.add(new Repairs());
    Rebuild rebuild = new Rebuild(stores, FOR_EVER);
    Watch watch = new Watch(stores, rebuild, repairs);
    CommandSender sender = resources.add(new CommandSender(stores.kafka()));
    Resender resender = new Resender(stores, sender, rebuild, repairs);
    Archiver archiver = new Archiver(stores);

    electing = start("Electing a reconciler", Watch.PAUSE, this::elect);
    start("Watching gates", Watch.PAUSE, () -> watch.pass(leadership.leading()));
    start("Resending claims", Resender.PAUSE, () -> resender.pass(watch.withClaims()));
    lead("Balancing lanes", Balancer.PAUSE, new Balancer(stores)::pass);
    lead("Checking the topics", SECOND.multipliedBy(2), () -> Migration.ensureTopics(stores));
    lead("Archiving old sales", SECOND, () -> archiver.archiveEndedFor(archiveAfter));
    start("Auditing", SECOND, () -> auditIfDue(auditInterval));
  }

  @Override
  public Optional<String> notReady() {
    return electing
        .trouble()
        .or(
            () ->
                stores.redis().connected()
                    ? Optional.empty()
                    : Optional.of("Redis is not reachable"));
  }

  private void elect() {
    if (!schemaSeen) {
      stores.database().requireSchema();
      schemaSeen = true;
    }
    var unused = leadership.claim();
  }

  private void auditIfDue(Duration interval) {
    auditAge = new Audits(stores.database()).age();
    if (leadership.leading() && auditAge >= interval.toSeconds()) {
      var unused = new Audit(stores).run(null, false, ACTOR);
    }
  }

  private void lead(String job, Duration pause, Runnable pass) {
    start(
        job,
        pause,
        () -> {
          if (leadership.leading()) {
            pass.run();
          }
        });
  }

  @CanIgnoreReturnValue
  private Loop start(String job, Duration pause, Runnable pass) {
    return resources.add(Loop.every(job, pause, pass).start());
  }

  @Override
  public void close() {
    resources.close();
  }
}
