package dev.sluice.baseline;

import java.util.List;
import java.util.function.Function;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Stores a poll's worth of orders, and deducts their stock, in one statement. */
@Component
@Profile("!update")
class OrderConsumer {
  private static final String STORE =
      """
      WITH stored AS (
        INSERT INTO baseline.orders (sale, buyer, idempotency_key, sku, quantity)
        SELECT * FROM unnest(?::text[], ?::text[], ?::text[], ?::text[], ?::int[])
        ON CONFLICT DO NOTHING
        RETURNING sale, sku, quantity)
      UPDATE baseline.items SET available = available - sold.units
      FROM (SELECT sale, sku, sum(quantity) AS units FROM stored GROUP BY sale, sku) sold
      WHERE items.sale = sold.sale AND items.sku = sold.sku
      """;

  private record Row(Order order, Order.Line line) {}

  private final JdbcClient database;
  private final JsonMapper json;

  OrderConsumer(JdbcClient database, JsonMapper json) {
    this.database = database;
    this.json = json;
  }

  @KafkaListener(topics = "${orders.topic}")
  void store(List<byte[]> records) {
    List<Row> rows =
        records.stream()
            .map(record -> json.readValue(record, Order.class))
            .flatMap(order -> order.items().stream().map(line -> new Row(order, line)))
            .toList();
    database
        .sql(STORE)
        .param(column(rows, row -> row.order().sale()))
        .param(column(rows, row -> row.order().buyer()))
        .param(column(rows, row -> row.order().key()))
        .param(column(rows, row -> row.line().sku()))
        .param(rows.stream().mapToInt(row -> row.line().quantity()).toArray())
        .update();
  }

  private static String[] column(List<Row> rows, Function<Row, String> value) {
    return rows.stream().map(value).toArray(String[]::new);
  }
}
