package dev.sluice.cli.repair;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.model.Names;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Settings;
import dev.sluice.reconciler.Audit;
import dev.sluice.reconciler.AuditReport;
import dev.sluice.reconciler.Stores;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One audit, straight against the stores. */
@Command(
    name = "reconcile",
    description = "Compare Redis with the ledger once, and repair any drift.",
    footer = {
      "",
      "Safe during a sale. It needs the three stores' settings and a running worker.",
      "Exit status: 0 clean or repaired, 1 drift remains, 2 could not run."
    })
public final class ReconcileCommand implements Callable<Integer> {
  private final Settings settings;
  private final Terminal terminal;

  @Option(names = "--sale", paramLabel = "ID", description = "Audit only this sale.")
  private @Nullable String sale;

  @Option(names = "--dry-run", description = "Report drift and repair nothing.")
  private boolean dryRun;

  @Option(names = "--fail-on-repair", description = "Exit with 1 after a repair too.")
  private boolean failOnRepair;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  public ReconcileCommand(Settings settings, Terminal terminal) {
    this.settings = settings;
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    AuditReport report = terminal.awaiting("Auditing", this::audit);
    if (json) {
      terminal.json(report.json());
    } else {
      show(report.json());
    }
    return report.driftRemains() || (failOnRepair && report.repairedAny()) ? Failure.REFUSED : 0;
  }

  private AuditReport audit() {
    String only = sale == null ? null : Names.saleId(sale);
    try (Stores stores = new Stores(settings, new Metrics(), "reconcile")) {
      return new Audit(stores).run(only, dryRun, "reconcile");
    }
  }

  private void show(JsonNode report) {
    JsonNode findings = report.path("findings");
    Table table = new Table("SALE", "LANE", "SKU", "KIND", "EXPECTED", "FOUND", "REPAIRED");
    int repaired = 0;
    for (JsonNode finding : findings) {
      boolean mended = finding.path("repaired").asBoolean();
      repaired += mended ? 1 : 0;
      table.row(
          finding.path("sale"),
          finding.path("lane"),
          finding.path("sku"),
          finding.path("kind"),
          finding.path("expected"),
          finding.path("found"),
          mended ? "yes" : "no");
    }
    String checked = "Checked " + Table.count(report.path("sales_checked").asLong(), "sale");
    if (findings.isEmpty()) {
      terminal.line(checked + ": no drift.");
      return;
    }
    terminal.table(table);
    terminal.line(
        checked
            + ": "
            + Table.count(findings.size(), "finding")
            + ", "
            + repaired
            + " repaired."
            + (dryRun ? " Run without --dry-run to repair." : ""));
  }
}
