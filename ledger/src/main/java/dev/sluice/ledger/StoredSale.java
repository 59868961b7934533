package dev.sluice.ledger;

import dev.sluice.common.model.Code;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Sale;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * A sale as the ledger has it.
 *
 * @param request a digest of the request that made it
 * @param now the ledger's clock when this was read
 */
public record StoredSale(
    Sale sale, Rules rules, String request, long createdAt, boolean archived, long now) {
  static final String SELECT =
      """
      select *, millis(starts_at) starts, millis(ends_at) ends, millis(created_at) created,
             millis(clock_timestamp()) now
      from sales
      """;

  static StoredSale read(ResultSet row) throws SQLException {
    return new StoredSale(
        new Sale(
            row.getString("id"),
            row.getLong("key"),
            row.getLong("salt"),
            List.of((String[]) row.getArray("skus").getArray()),
            Columns.intList(row, "partitions"),
            row.getBoolean("rehearsal")),
        new Rules(
            row.getLong("starts"),
            row.getLong("ends"),
            row.getBoolean("paused"),
            row.getBoolean("allow_list"),
            row.getLong("list_id"),
            row.getInt("limit_per_buyer"),
            Columns.intList(row, "item_limits"),
            row.getInt("hold_seconds"),
            row.getInt("max_hold_seconds"),
            row.getBoolean("show_stock")),
        row.getString("request"),
        row.getLong("created"),
        row.getObject("archived_at") != null,
        row.getLong("now"));
  }

  public boolean started() {
    return now >= rules.startsAt();
  }

  public void requireLive() {
    if (archived) {
      throw new Problem(Code.ARCHIVED, "The sale is archived.");
    }
  }
}
