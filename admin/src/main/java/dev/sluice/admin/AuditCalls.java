package dev.sluice.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Longs;
import dev.sluice.common.model.Fields;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Names;
import dev.sluice.common.model.Problem;
import dev.sluice.common.runtime.Reply;
import dev.sluice.ledger.Audits;
import dev.sluice.reconciler.Audit;
import dev.sluice.reconciler.Stores;
import java.util.List;

/** Runs audits, and lists past audits, rebuilds and alarms. */
final class AuditCalls {
  private final Stores stores;

  AuditCalls(Stores stores) {
    this.stores = stores;
  }

  Reply run(Call call) {
    if (call.parameter("dry_run").isPresent() || call.parameter("sale").isPresent()) {
      throw Problem.invalid("sale and dry_run go in the JSON body, not the query.");
    }
    Fields body = call.fields(List.of("sale", "dry_run"));
    String sale = body.optionalName("sale");
    return Reply.json(
        200,
        new Audit(stores)
            .run(
                sale == null ? null : Names.saleId(sale), body.flag("dry_run", false), call.actor())
            .json());
  }

  Reply list(Call call) {
    call.takes("after", "limit");
    Long before = Longs.tryParse(call.parameter("after").orElse(Long.toString(Long.MAX_VALUE)));
    if (before == null) {
      throw Call.badCursor();
    }
    int limit = call.limit();
    List<ObjectNode> reports = new Audits(stores.database()).before(before, limit + 1);
    ObjectNode json = Json.object();
    json.putArray("reconciliations").addAll(reports.subList(0, Math.min(limit, reports.size())));
    return Reply.json(
        200,
        json.put(
            "next", reports.size() > limit ? reports.get(limit - 1).path("id").asText() : null));
  }
}
