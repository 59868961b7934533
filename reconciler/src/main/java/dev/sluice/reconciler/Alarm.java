package dev.sluice.reconciler;

import dev.sluice.common.model.Entry;
import dev.sluice.ledger.Amendment;
import dev.sluice.ledger.Audits;
import java.util.List;
import org.slf4j.LoggerFactory;

/** What happens when a repair needs a person: the sale is paused, and the cause is recorded. */
final class Alarm {
  private final Stores stores;

  Alarm(Stores stores) {
    this.stores = stores;
  }

  void raise(Finding finding) {
    stores.deliver(
        Amendment.make(
            stores.database(),
            finding.sale(),
            Entry.Cause.RULES,
            Reconciler.ACTOR,
            sale -> sale.rules(sale.stored().rules().withPaused(true))));
    record(finding);
  }

  void record(Finding finding) {
    stores.metrics().counter("alarms_total").inc();
    LoggerFactory.getLogger(Alarm.class)
        .error(
            "Alarm: sale {} is stopped for {} (expected {}, found {}). It stays so until an operator acts",
            finding.sale(),
            finding.kind(),
            finding.expected(),
            finding.found());
    var unused =
        new Audits(stores.database())
            .add(
                "alarm",
                AuditReport.describe(
                    Reconciler.ACTOR, System.currentTimeMillis(), List.of(finding)));
  }
}
