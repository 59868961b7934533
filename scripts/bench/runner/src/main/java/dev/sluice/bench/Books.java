package dev.sluice.bench;

import org.springframework.jdbc.core.simple.JdbcClient;

/** What PostgreSQL has committed. The baselines' schema has the same two views as Sluice's. */
record Books(JdbcClient database, String schema) {
  /** The purchases that the stock counters show. This is cheap enough to poll. */
  long stored(Sales sales) {
    String units =
        "SELECT coalesce(sum(stock - available), 0) FROM %s.item_stock WHERE sale = ANY (:sales)";
    return count(units, sales) / sales.workload().lines;
  }

  /** Fails unless every item's counter agrees with its rows, and none is oversold. */
  void check(Sales sales) {
    String wrongItems =
        """
        SELECT count(*) FROM %1$s.item_stock
        LEFT JOIN (
          SELECT sale, sku, sum(quantity) AS units FROM %1$s.reservation_lines
          WHERE sale = ANY (:sales) GROUP BY sale, sku) sold USING (sale, sku)
        WHERE sale = ANY (:sales) AND (available < 0 OR stock - available <> coalesce(units, 0))
        """;
    long wrong = count(wrongItems, sales);
    BenchFailure.require(
        wrong == 0,
        "The stock of %d items of %s* disagrees with their rows.",
        wrong,
        sales.prefix());
  }

  private long count(String sql, Sales sales) {
    return database
        .sql(sql.formatted(schema))
        .param("sales", sales.ids().toArray(String[]::new))
        .query(Long.class)
        .single();
  }
}
