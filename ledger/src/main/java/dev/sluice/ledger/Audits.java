package dev.sluice.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.common.model.Json;
import java.util.List;

/** The record of audits, rebuilds and alarms. */
public final class Audits {
  private final Database database;

  public Audits(Database database) {
    this.database = database;
  }

  /** Stores a report, and returns it with its id. */
  public ObjectNode add(String kind, ObjectNode report) {
    long id =
        database.transaction(
            handle ->
                handle
                    .select(
                        "insert into audits (kind, report) values (?, ?::json) returning id",
                        kind,
                        report.toString())
                    .mapTo(Long.class)
                    .one());
    return identified(id, kind, report);
  }

  /** The reports before an id, newest first. */
  public List<ObjectNode> before(long id, int limit) {
    return database.read(
        handle ->
            handle
                .select(
                    "select id, kind, report::text from audits where id < ? order by id desc limit ?",
                    id,
                    limit)
                .map(
                    (row, context) ->
                        identified(
                            row.getLong(1),
                            row.getString(2),
                            (ObjectNode) Json.read(row.getString(3).getBytes(UTF_8))))
                .list());
  }

  /**
   * Seconds since every sale was last audited and repaired, or else since the first sale was made.
   */
  public double age() {
    return database.read(
        handle ->
            handle
                .select(
                    """
                        select date_part('epoch', now() - coalesce(
                          (select finished_at from audits
                           where kind = 'audit' and report->>'sale' is null and report->>'dry_run' = 'false'
                           order by id desc limit 1),
                          (select min(created_at) from sales), now()))
                        """)
                .mapTo(Double.class)
                .one());
  }

  private static ObjectNode identified(long id, String kind, ObjectNode report) {
    return Json.object().put("id", id).put("kind", kind).setAll(report);
  }
}
