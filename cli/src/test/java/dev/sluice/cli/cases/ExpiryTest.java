package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.google.common.collect.Lists;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Node;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.worker.Worker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Expiry beside other work, with every lane on one partition and so in one worker's hands. */
class ExpiryTest {
  private Shop shop;

  @BeforeEach
  void open() {
    shop = Shop.start(Map.of("SLUICE_KAFKA_PARTITIONS", "1"));
  }

  @AfterEach
  void close() {
    shop.close();
  }

  @ConcurrentTest
  void aBatchThatTouchesTwoSalesCannotDeadlockWithWorkThatComesTheOtherWay() {
    List<ShopSale> sales =
        new ArrayList<>(List.of(shop.sale(2, "hold_seconds: 1"), shop.sale(2, "hold_seconds: 1")));
    sales.sort(Comparator.comparing(sale -> sale.lanes().get(0)));
    sales.forEach(sale -> sale.hold("ann"));
    shop.stop(Worker.class);
    Lists.reverse(sales).forEach(sale -> sale.queue("bob"));
    String lock = "select id from lanes where id = ? for no key update";
    String blocked =
        "select count(*) from pg_locks where pg_backend_pid() = any(pg_blocking_pids(pid))";

    CompletableFuture<Node> worker =
        shop.jdbi()
            .inTransaction(
                db -> {
                  db.execute(lock, sales.get(0).lanes().get(0));
                  CompletableFuture<Node> started =
                      CompletableFuture.supplyAsync(shop::startWorker);
                  Shop.eventually(
                      () -> assertThat(db.select(blocked).mapTo(Long.class).one()).isPositive());
                  // The log named the other sale first, yet the waiting worker has not locked it.
                  db.execute(lock + " nowait", sales.get(1).lanes().get(0));
                  return started;
                });

    worker.join();
    for (ShopSale sale : sales) {
      sale.awaitVerdicts();
      sale.awaitBooks(2, 2, 0, 0);
      assertThat(sale.ledger()).hasSize(2);
    }
  }

  @ConcurrentTest
  void aLaneWhoseExpiryKeepsFailingIsReportedAndHoldsNoOtherBack() {
    ShopSale stuck = shop.sale(2, "hold_seconds: 1");
    ShopSale sound = shop.sale(1, "hold_seconds: 1");
    shop.execute(
        "alter table reservations add constraint jammed check (lane <> %d or status <> 'expired')"
            .formatted(stuck.lanes().get(0)));
    List<String> warnings = new CopyOnWriteArrayList<>();
    AppenderBase<ILoggingEvent> listener =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            warnings.add(event.getFormattedMessage());
          }
        };
    listener.start();
    var log = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    log.addAppender(listener);
    String id = stuck.hold("ann");
    try {
      Shop.eventually(() -> assertThat(warnings).anyMatch(line -> line.contains("jammed")));
    } finally {
      log.detachAppender(listener);
    }

    sound.awaitStatus(sound.hold("ann"), "expired");
    stuck.hold("bob");
    Shop.eventually(() -> assertThat(shop.metric("overdue_holds")).isPositive());
    assertThat(shop.metric("expiry_failures_total")).isPositive();
    stuck.read(id).expect("200 held");

    shop.execute("alter table reservations drop constraint jammed");
    stuck.awaitBooks(2, 2, 0, 0);
    Shop.eventually(() -> assertThat(shop.metric("overdue_holds")).isZero());
  }
}
