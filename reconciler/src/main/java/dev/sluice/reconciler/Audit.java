package dev.sluice.reconciler;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import dev.sluice.common.model.Sale;
import dev.sluice.common.runtime.Async;
import dev.sluice.ledger.Audits;
import dev.sluice.ledger.StoredSale;
import dev.sluice.reserver.Catalog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The full comparison of gates with the ledger, and of the ledger's counters with its rows. */
public final class Audit {
  private static final Logger LOG = LoggerFactory.getLogger(Audit.class);
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Stores stores;

  public Audit(Stores stores) {
    this.stores = stores;
  }

  /**
   * Audits one sale or all, stores the report and returns it. It throws if a store is away.
   *
   * @param dryRun whether to leave what it finds as it is
   */
  public AuditReport run(@Nullable String saleId, boolean dryRun, String actor) {
    long startedAt = System.currentTimeMillis();
    stores.database().requireSchema();
    List<Sale> sales = sales(saleId);
    List<Finding> findings = new ArrayList<>(catalog(sales, dryRun));
    Rebuild rebuild = new Rebuild(stores, PATIENCE);
    Stopwatch locked = Stopwatch.createUnstarted();
    for (Sale sale : sales) {
      for (long lane : sale.laneIds()) {
        findings.addAll(new LaneAudit(stores, rebuild, sale, lane, dryRun, locked).run(actor));
      }
    }
    ObjectNode report = AuditReport.describe(actor, startedAt, findings);
    report.put("sale", saleId).put("dry_run", dryRun).put("sales_checked", sales.size());
    report.put("lock_ms", locked.elapsed().toMillis());
    long repaired = findings.stream().filter(Finding::repaired).count();
    stores.metrics().counter("drift_found_total").inc(findings.size());
    stores.metrics().counter("drift_repaired_total").inc(repaired);
    findings.forEach(finding -> LOG.warn("The audit found {}", finding));
    LOG.info(
        "Audited {} sales: {} findings, {} repaired, lanes locked for {} ms",
        sales.size(),
        findings.size(),
        repaired,
        locked.elapsed().toMillis());
    return new AuditReport(new Audits(stores.database()).add("audit", report), findings);
  }

  private List<Sale> sales(@Nullable String saleId) {
    Stream<StoredSale> stored =
        saleId != null
            ? Stream.of(stores.sales().get(saleId))
            : stores.sales().listing().stream()
                .filter(listed -> !listed.archived())
                .flatMap(listed -> stores.sales().byKey(listed.key()).stream());
    return stored.filter(sale -> !sale.archived()).map(StoredSale::sale).toList();
  }

  /** A sale that is being created is not in the catalog yet, so a fault must last to count. */
  private List<Finding> catalog(List<Sale> sales, boolean dryRun) {
    CatalogKeeper catalog = new CatalogKeeper(stores);
    List<String> faults = new ArrayList<>(catalog.faults());
    faults.retainAll(Set.copyOf(Lists.transform(sales, Sale::id)));
    if (!faults.isEmpty()) {
      Async.sleep(Catalog.STALENESS);
      faults.retainAll(catalog.faults());
    }
    if (!faults.isEmpty() && !dryRun) {
      catalog.mend(faults);
    }
    return faults.stream()
        .map(id -> new Finding(id, null, null, "catalog", "listed", "missing", !dryRun))
        .toList();
  }
}
