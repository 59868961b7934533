package dev.sluice.ledger;

import dev.sluice.common.model.Head;
import dev.sluice.common.model.Lane;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * A lane as the ledger has it.
 *
 * @param items how many items its sale has
 * @param opened whether its gate has ever been open
 * @param retired whether its sale is archived
 */
public record LaneRow(
    long id, int partition, int items, Head head, long parity, boolean opened, boolean retired) {
  static final String COLUMNS = "id, partition, items, version, stamp, parity, opened, retired";

  static LaneRow read(ResultSet row) throws SQLException {
    return new LaneRow(
        row.getLong(1),
        row.getInt(2),
        row.getInt(3),
        new Head(row.getLong(4), row.getLong(5)),
        row.getLong(6),
        row.getBoolean(7),
        row.getBoolean(8));
  }

  public Lane lane() {
    return new Lane(id, partition);
  }
}
