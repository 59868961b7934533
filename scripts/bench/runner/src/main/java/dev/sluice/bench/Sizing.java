package dev.sluice.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Works out, from the measured CPU costs, the cores for a million requests a second. */
final class Sizing {
  private static final double REQUESTS = 1_000_000;
  private static final double BUSY = 0.5;

  private Sizing() {}

  static String section(Results results) {
    Results.Series purchases = results.of(Contender.SLUICE, Workload.HOT);
    Results.Series refusals = results.of(Contender.SLUICE, Workload.REFUSALS);
    if (purchases.rounds().isEmpty() || refusals.rounds().isEmpty()) {
      return "";
    }
    Table table =
        new Table(
            1,
            List.of(
                "Requests that buy",
                "Sluice cores",
                "Redis cores",
                "Kafka cores",
                "PostgreSQL cores",
                "Redis MB/s",
                "WAL MB/s"));
    for (int percent : List.of(1, 10, 100)) {
      double buying = REQUESTS * percent / 100;
      ToDoubleFunction<String> perSecond =
          name -> buying * purchases.each(name) + (REQUESTS - buying) * refusals.each(name);
      List<String> row = new ArrayList<>(List.of(percent + "%"));
      Round.SERVERS.forEach(
          server -> row.add(Table.number(perSecond.applyAsDouble(server) / BUSY)));
      row.add(Table.number(perSecond.applyAsDouble(Round.REDIS_TRAFFIC) / 1e6));
      row.add(Table.number(perSecond.applyAsDouble(Round.WAL) / 1e6));
      table.row(row);
    }
    return table.section(
        "Sizing for a million requests a second (an estimate)",
        """
        This is arithmetic, not a measurement: the costs of a purchase and of a refusal above, times
        their rates, with cores half busy. It assumes cores like these and batches as large as here, and
        leaves out TLS, a real network, new connections, replication and payments. A lane is served by
        one Redis thread and one worker thread, so more than a core of either calls for more lanes.""");
  }
}
