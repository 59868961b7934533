package dev.sluice.cli.cases.measure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Api;
import dev.sluice.cli.Call;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.cli.cases.Knocking;
import dev.sluice.local.Server;
import dev.sluice.local.SharedStack;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StampedeFiguresTest extends Measured {
  @Test
  void aMillionRequestsForFiveThousandUnitsCostUnderTenThousandScriptCalls() {
    Child all = start("serve");
    ShopSale sale = shop.sale(5000);
    Multiset<Integer> statuses = HashMultiset.create();
    long callsBefore = scriptCalls();
    Instant start = Instant.now();

    Crowd.start(
            List.of(all.gateway()),
            256,
            i -> i < 1_000_000 ? sale.purchase("b" + i) : null,
            (answer, i) -> statuses.add(answer.status()))
        .join();

    long calls = scriptCalls() - callsBefore;
    report(
        "1,000,000 requests in %d ms: %s, %d script calls by all roles",
        millisSince(start), statuses, calls);
    assertThat(statuses.elementSet()).containsOnly(202, 409);
    assertThat(statuses.count(202)).isEqualTo(5000);
    sale.awaitBooks(5000, 0, 5000, 0);
    assertThat(calls).isLessThan(10_000);
  }

  @Test
  void aSaleOpensWithinFiftyMillisecondsAndNeverEarly() {
    List<Api> gateway = List.of(start("serve").gateway());
    List<Long> delays = new ArrayList<>();

    for (int round = 0; round < 5; round++) {
      Instant start = Instant.now().plusSeconds(5).truncatedTo(ChronoUnit.MILLIS);
      ShopSale sale = shop.sale(2000, "starts_at: '" + start + "'");
      AtomicReference<Instant> first = new AtomicReference<>();
      try (Knocking crowd =
          new Knocking(
              gateway,
              64,
              i -> sale.purchase("b" + i),
              answer -> first.compareAndSet(null, answer.ok() ? Instant.now() : null))) {
        crowd.awaitMore(1, "409 sold_out");
        assertThat(crowd.outcomes().count("409 not_started")).isGreaterThan(1000);
      }
      assertThat(first.get()).isAfterOrEqualTo(start);
      delays.add(Duration.between(start, first.get()).toMillis());
    }

    report("first 202 after starts_at, in five sales: %s ms", delays);
    assertThat(delays).allMatch(millis -> millis < 50);
  }

  @Test
  void eitherGatewaySellsARestockWithinASecondUnderLoad() {
    List<Api> both = List.of(start("serve").gateway(), start("gateway").gateway());
    ShopSale sale = shop.sale(100, "limit_per_buyer: 2");
    List<Long> delays = new ArrayList<>();

    try (Knocking crowd = new Knocking(both, 64, i -> sale.purchase("b" + i, "k", 2))) {
      for (int round = 0; round < 6; round++) {
        crowd.awaitMore(10_000, "409 sold_out");
        Api gateway = both.get(round % 2);
        Call late = sale.purchase("late" + round);
        Instant start = Instant.now();
        sale.restock(1).expect("200");
        Shop.eventually(() -> gateway.send(late).expect("202 queued"));
        delays.add(millisSince(start));
      }
    }

    report("from asking for a restock to its sale: %s ms", delays);
    assertThat(delays).allMatch(millis -> millis < 1000);
  }

  @Test
  void aListOfAMillionLoadsQuicklyAndKeepsOutsidersFromRedis() {
    Child all = start("serve");
    ShopSale sale = shop.sale(10).via(all.gateway());
    String file =
        IntStream.range(0, 1_000_000)
            .mapToObj(i -> "member-" + i + "\n")
            .collect(Collectors.joining());
    Call upload =
        Call.of("PUT", sale.path() + "/allow-list").body("text/csv", file.getBytes(UTF_8));
    shop.redis().configSet("slowlog-log-slower-than", "10000");
    shop.redis().slowlogReset();

    Answer loaded = all.admin().send(upload).expect("200");

    sale.hold("member-999999");
    Supplier<Double> reachingRedis =
        () -> {
          double before = all.metric("gate_batch_size_sum");
          assertThat(Crowd.send(List.of(all.gateway()), 64, 100_000, i -> sale.purchase("x" + i)))
              .allMatch(answer -> answer.status() == 403);
          return all.metric("gate_batch_size_sum") - before;
        };
    double atOnce = reachingRedis.get();
    double later = reachingRedis.get();
    long slowest =
        shop.redis().slowlogGet(128).stream()
            .mapToLong(entry -> (Long) ((List<?>) entry).get(2))
            .max()
            .orElse(0);
    report(
        "a list of 1,000,000 loaded in %d ms; slowest Redis call %d ms (0: under 10); of 100,000 outsiders %.0f reached Redis at once and %.0f later",
        loaded.nanos() / 1_000_000, slowest / 1000, atOnce, later);
    assertThat(loaded.field("buyers")).isEqualTo("1000000");
    assertThat(Duration.ofNanos(loaded.nanos())).isLessThan(Duration.ofSeconds(15));
    assertThat(slowest).isLessThan(50_000);
    assertThat(later).isLessThanOrEqualTo(1000);
  }

  @Test
  void aGatewayOutlivesAFrozenRedis() {
    freeze("Redis", SharedStack.get().redis());
  }

  @Test
  void aGatewayOutlivesAFrozenKafka() {
    freeze("Kafka", SharedStack.get().kafka());
  }

  private void freeze(String name, Server store) {
    Child gateway = start("gateway");
    start("worker");
    start("reconciler");
    ShopSale sale = shop.sale(100_000_000);
    AtomicLong slowest = new AtomicLong();
    Knocking crowd =
        new Knocking(
            List.of(gateway.gateway()),
            10_000,
            i -> sale.purchase("b" + i),
            answer -> slowest.accumulateAndGet(answer.nanos(), Math::max));
    long recovery;

    try (crowd) {
      crowd.awaitMore(30_000, "202 queued");
      assertThat(gateway.metric("connections")).isEqualTo(10_000);
      store.pause();
      try {
        Shop.awaitClock(Instant.now().plusSeconds(15));
      } finally {
        store.resume();
      }
      Instant thawed = Instant.now();
      crowd.awaitMore(20_000, "202 queued");
      recovery = millisSince(thawed);
    }

    report(
        "%s frozen for 15 s under 10,000 connections: slowest answer %d ms, 20,000 more sold %d ms after the thaw, %s",
        name, slowest.get() / 1_000_000, recovery, crowd.outcomes());
    gateway.assertAlive();
    assertThat(crowd.outcomes().elementSet())
        .contains("503 unavailable")
        .isSubsetOf("202 queued", "503 unavailable", "503 outcome_unknown");
    assertThat(Duration.ofNanos(slowest.get())).isLessThan(Duration.ofSeconds(6));
    sale.awaitVerdicts();
    long queued = crowd.outcomes().count("202 queued");
    assertThat(sale.books().held())
        .isBetween(queued, queued + crowd.outcomes().count("503 outcome_unknown"));
  }

  private long scriptCalls() {
    return Pattern.compile("cmdstat_eval\\w*:calls=(\\d+)")
        .matcher(shop.redis().info("commandstats"))
        .results()
        .mapToLong(match -> Long.parseLong(match.group(1)))
        .sum();
  }
}
