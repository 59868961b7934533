package dev.sluice.reconciler;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.common.model.Json;
import java.util.List;

/** An audit's result, as it was stored. */
public record AuditReport(ObjectNode json, List<Finding> findings) {
  public boolean driftRemains() {
    return findings.stream().anyMatch(finding -> !finding.repaired());
  }

  public boolean repairedAny() {
    return findings.stream().anyMatch(Finding::repaired);
  }

  /** What every stored audit, rebuild and alarm has. */
  static ObjectNode describe(String actor, long startedAt, List<Finding> findings) {
    ObjectNode report = Json.object().put("actor", actor).put("started_at", Json.time(startedAt));
    report.put("finished_at", Json.time(System.currentTimeMillis()));
    report.put("sale", findings.isEmpty() ? null : findings.get(0).sale());
    report.put("dry_run", false).put("sales_checked", 1).put("lock_ms", 0);
    return report.set("findings", Json.MAPPER.valueToTree(findings));
  }
}
