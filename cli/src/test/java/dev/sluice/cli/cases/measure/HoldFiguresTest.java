package dev.sluice.cli.cases.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Answer;
import dev.sluice.cli.Api;
import dev.sluice.cli.Call;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.worker.Worker;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HoldFiguresTest extends Measured {
  @Test
  void aHundredThousandHoldsWithOneDeadlineAreOnSaleAgainWithinFiveSeconds() {
    Child gateway = start("gateway");
    start("reconciler");
    Child first = start("worker");
    ShopSale sale = shop.sale(100_000, "hold_seconds: 20, show_stock: true").via(gateway.gateway());
    first.close();
    Crowd.send(List.of(gateway.gateway()), 256, 100_000, i -> sale.purchase("b" + i));
    Child second = start("worker");
    sale.awaitBooks(100_000, 0, 100_000, 0);
    second.close();
    // Deadlines count from verdicts, so they fall due together only for a worker that comes late.
    Shop.awaitClock(Instant.now().plusSeconds(20));
    start("worker");
    Instant due = Instant.now();

    Shop.eventually(() -> assertThat(sale.page().field("items/0/available")).isEqualTo("100000"));

    long millis = millisSince(due);
    report("100,000 holds on sale again after %d ms", millis);
    sale.hold("next");
    assertThat(millis).isLessThan(5000);
  }

  /**
   * A confirm is answered after the commit, and a purchase before it. So with few connections it is
   * their round trips that are compared, and only with many what the pipeline can carry.
   */
  @Test
  void confirmsReachHalfTheRateOfPurchases() {
    List<Api> gateway = List.of(start("serve").gateway());
    confirmsToPurchases(gateway, 256);
    confirmsToPurchases(gateway, 256);
    confirmsToPurchases(gateway, 256);
    assertThat(confirmsToPurchases(gateway, 1024)).isGreaterThan(0.5);
  }

  private double confirmsToPurchases(List<Api> gateway, int connections) {
    int count = 100_000;
    ShopSale sale = shop.sale(count);
    Call[] calls =
        IntStream.range(0, count).mapToObj(i -> sale.purchase("b" + i)).toArray(Call[]::new);
    Instant start = Instant.now();
    List<Answer> bought = Crowd.send(gateway, connections, count, i -> calls[i]);
    sale.awaitBooks(count, 0, count, 0);
    double purchases = 1000.0 * count / millisSince(start);

    Arrays.setAll(calls, i -> Call.of("POST", sale.path(bought.get(i).id()) + "/confirm"));
    start = Instant.now();
    List<Answer> confirmed = Crowd.send(gateway, connections, count, i -> calls[i]);
    double confirms = 1000.0 * count / millisSince(start);
    assertThat(Crowd.outcomes(confirmed)).containsOnlyKeys("200 confirmed");
    report("%d connections: %.0f purchases/s, %.0f confirms/s", connections, purchases, confirms);
    return confirms / purchases;
  }

  @Test
  void aWaitForTheVerdictTakesUnderThirtyMillisecondsUnderLightLoad() {
    List<Api> gateway = List.of(start("serve").gateway());
    ShopSale sale = shop.sale(1_000_000);
    Crowd.send(gateway, 8, 20_000, i -> sale.purchase("warm" + i).waiting(30));

    List<Answer> answers = Crowd.send(gateway, 2, 3000, i -> sale.purchase("b" + i).waiting(30));

    double[] millis = answers.stream().mapToDouble(each -> each.nanos() / 1e6).sorted().toArray();
    report("Prefer: wait with 2 clients: p50 %.1f ms, p99 %.1f ms", millis[1500], millis[2970]);
    assertThat(Crowd.outcomes(answers)).containsOnlyKeys("201 held");
    assertThat(millis[2970]).isLessThan(30);
  }

  @Test
  void tenThousandWaitingRequestsFitInTheHeap() {
    Child gateway = start("gateway");
    shop.startWorker();
    ShopSale sale = shop.sale(10_000);
    shop.stop(Worker.class);

    CompletableFuture<List<Answer>> waiting =
        CompletableFuture.supplyAsync(
            () ->
                Crowd.send(
                    List.of(gateway.gateway()),
                    10_000,
                    10_000,
                    i -> sale.purchase("b" + i).waiting(30)));
    Shop.eventually(() -> assertThat(sale.show().field("queued")).isEqualTo("10000"));
    assertThat(gateway.metric("requests_in_flight")).isEqualTo(10_000);
    report(
        "10,000 waiting requests: %.0f MB of heap in use",
        gateway.metric("jvm_heap_used_bytes") / 1e6);
    shop.startWorker();

    assertThat(Crowd.outcomes(waiting.join())).isEqualTo(Map.of("201 held", 10_000L));
    gateway.assertAlive();
  }
}
