package dev.sluice.baseline;

import java.util.Comparator;
import java.util.List;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** PostgreSQL alone: a transaction for each request, with a guarded UPDATE of the stock. */
@Service
@Profile("update")
class UpdateCheckout implements Checkout {
  private static final String INSERT_LINE =
      """
      INSERT INTO baseline.orders (sale, buyer, idempotency_key, sku, quantity)
      VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING
      """;
  private static final String COUNT_UNITS =
      """
      INSERT INTO baseline.buyers VALUES (?, ?, ?)
      ON CONFLICT (sale, buyer) DO UPDATE SET units = buyers.units + excluded.units
      RETURNING units <= (SELECT limit_per_buyer FROM baseline.sales WHERE sale = buyers.sale)
      """;
  private static final String DEDUCT =
      """
      UPDATE baseline.items SET available = available - ?
      WHERE sale = ? AND sku = ? AND available >= ?
      """;

  private final JdbcTemplate database;
  private final TransactionTemplate transactions;

  UpdateCheckout(JdbcTemplate database, TransactionTemplate transactions) {
    this.database = database;
    this.transactions = transactions;
  }

  @Override
  public Outcome buy(Order order) {
    return transactions.execute(
        transaction -> {
          Outcome outcome = write(order);
          if (outcome != Outcome.ACCEPTED) {
            transaction.setRollbackOnly();
          }
          return outcome;
        });
  }

  private Outcome write(Order order) {
    String sale = order.sale();
    // One order of locking, so that baskets cannot deadlock.
    List<Order.Line> lines =
        order.items().stream().sorted(Comparator.comparing(Order.Line::sku)).toList();
    for (Order.Line line : lines) {
      boolean repeat =
          database.update(
                  INSERT_LINE, sale, order.buyer(), order.key(), line.sku(), line.quantity())
              == 0;
      if (repeat) {
        return Outcome.ACCEPTED;
      }
    }
    if (!Boolean.TRUE.equals(
        database.queryForObject(COUNT_UNITS, Boolean.class, sale, order.buyer(), order.units()))) {
      return Outcome.LIMIT_REACHED;
    }
    // The hot row comes last, so that it is locked for little more than the commit.
    for (Order.Line line : lines) {
      if (database.update(DEDUCT, line.quantity(), sale, line.sku(), line.quantity()) == 0) {
        return Outcome.SOLD_OUT;
      }
    }
    return Outcome.ACCEPTED;
  }
}
