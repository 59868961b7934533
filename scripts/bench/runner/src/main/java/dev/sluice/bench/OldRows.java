package dev.sluice.bench;

/** Fills the ledger with past sales. Buying that many through the gateway would take minutes. */
final class OldRows {
  private static final int SALES = 10;

  private static final String INSERT =
      """
      WITH counted AS (
        UPDATE %1$s.stock SET confirmed = :rows
        FROM %1$s.lanes JOIN %1$s.sales ON sales.key = lanes.sale_key
        WHERE stock.lane = lanes.id AND sales.id = :sale
        RETURNING lane)
      INSERT INTO %1$s.reservations (
        lane, buyer_hash, key_hash, queued_at, decided_at, confirmed_at, version,
        limit_per_buyer, hold_seconds, lines, status, buyer)
      SELECT (TABLE counted), n, n, now(), now(), now(), 1, 1, 0, '{0,1,1}', 'confirmed', 'u-' || 1000000000 + n
      FROM generate_series(1, :rows) n
      """;

  private OldRows() {}

  static void store(Sluice sluice, Stores stores, int rows) throws Exception {
    int each = (rows + SALES - 1) / SALES;
    for (int n = 0; n < SALES; n++) {
      Sales old = new Sales("old-" + n + "-", Workload.HOT, each);
      sluice.open(old);
      sluice.end(old);
      sluice.archive(old);
      int stored =
          stores
              .database
              .sql(INSERT.formatted(sluice.namespace))
              .param("sale", old.first())
              .param("rows", each)
              .update();
      BenchFailure.require(stored == each, "%d old rows were stored, not %d.", stored, each);
    }
    // Old rows would have been through both long ago.
    stores.database.sql("VACUUM ANALYZE " + sluice.namespace + ".reservations").update();
    stores.database.sql("CHECKPOINT").update();
  }
}
