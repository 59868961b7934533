package dev.sluice.bench;

import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Times every call and command, one at a time, on a new deployment of a given size. */
final class Calls {
  private static final int RESERVATIONS = 20_000;
  private static final int SALES = 20;
  private static final int ITEMS = 100;
  private static final int REPEATS = 50;

  private static final String ID = "main-0";
  private static final String SALE = "/v1/sales/" + ID;
  private static final String LIST = SALE + "/reservations";

  /**
   * A call's median time at each size.
   *
   * @param grows whether its work grows with the size
   */
  record Timing(String call, boolean grows, double usualMillis, double tenfoldMillis) {}

  private record Call(String name, boolean grows) {}

  private interface Action {
    void run(int repeat) throws Exception;
  }

  private final Map<Call, Double> millis = new LinkedHashMap<>();
  private final Sluice sluice;
  private final int reservations;
  private final int scale;

  private Calls(Sluice sluice, Plan plan, int scale) {
    this.sluice = sluice;
    this.scale = scale;
    reservations = scale * plan.sized(RESERVATIONS);
  }

  static String describe(Plan plan) {
    return String.format(
        Locale.ROOT,
        """
        The usual size is a sale of %,d reservations, an allow list of as many buyers, a sale of %d
        items and %d other sales. A call whose work does not grow is the median of %d, one at a time.
        The others, and the commands, ran once. A command's time includes `scripts/sluice` and a JVM's start.""",
        plan.sized(RESERVATIONS),
        ITEMS,
        SALES,
        REPEATS);
  }

  static List<Timing> atTwoSizes(Plan plan, Stores stores, Meter meter) throws Exception {
    Map<Call, Double> usual = atSize(plan, stores, meter, 1);
    Map<Call, Double> tenfold = atSize(plan, stores, meter, 10);
    return usual.keySet().stream()
        .map(call -> new Timing(call.name(), call.grows(), usual.get(call), tenfold.get(call)))
        .toList();
  }

  private static Map<Call, Double> atSize(Plan plan, Stores stores, Meter meter, int scale)
      throws Exception {
    stores.empty();
    try (Sluice sluice = new Sluice(plan, stores, meter.tokens)) {
      Calls calls = new Calls(sluice, plan, scale);
      System.err.printf(
          Locale.ROOT,
          "%tT  sluice  calls with %,d reservations%n",
          LocalTime.now(),
          calls.reservations);
      Sluice.Node serve = sluice.start("serve");
      Sales main = new Sales("main-", Workload.HOT, calls.reservations);
      sluice.open(main);
      meter.sellOut(sluice, main);
      Meter.awaitEvents(sluice, main.stock());
      sluice.open(
          IntStream.range(0, scale * SALES).mapToObj(n -> "other-" + n).toList(), main.rules());

      calls.changeSales();
      calls.buyAndPay();
      calls.read();
      calls.bulk(stores);
      calls.commands(stores.stack.dataDir());
      calls.archive(meter);
      sluice.stop(serve);
      calls.once("`sluice serve`, until ready", false, n -> sluice.start("serve"));
      sluice.audit(main);
      return calls.millis;
    }
  }

  private void changeSales() throws Exception {
    Api admin = sluice.admin();
    repeat(
        "Restock",
        n ->
            admin.call(
                "POST",
                SALE + "/stock",
                Map.of("sku", "sku-0", "delta", 10),
                "Idempotency-Key",
                "r" + n));
    repeat("Change the rules", n -> admin.call("PATCH", SALE, Map.of("hold_seconds", 3_601 + n)));
    List<?> items =
        IntStream.range(0, scale * ITEMS)
            .mapToObj(n -> Map.of("sku", "sku-" + n, "stock", 10))
            .toList();
    Map<String, ?> wide =
        Map.of("items", items, "starts_at", Instant.now().plus(Duration.ofDays(1)).toString());
    once("Create a sale of many items", true, n -> admin.call("PUT", "/v1/sales/wide", wide));
    once("Show it", true, n -> admin.get("/v1/sales/wide"));
    once("Delete it", true, n -> admin.text("DELETE", "/v1/sales/wide", ""));
  }

  private void buyAndPay() throws Exception {
    Api gateway = sluice.gateway();
    List<String> held = new ArrayList<>();
    repeat("Buy and wait for the hold", n -> held.add(hold("buyer-" + n)));
    repeat("Repeat a purchase", n -> hold("buyer-" + n));
    repeat("Read the sale", n -> gateway.get(SALE));
    repeat("Read a reservation", n -> gateway.get(held.get(n)));
    repeat("List a buyer's reservations", n -> gateway.get(LIST + "?buyer=buyer-" + n));
    repeat("Extend", n -> gateway.call("POST", held.get(n) + "/extend", Map.of("seconds", 5_000)));
    repeat("Confirm", n -> gateway.call("POST", held.get(n) + "/confirm", Map.of()));
    repeat("Refund", n -> gateway.call("POST", held.get(n) + "/refund", Map.of("restock", true)));
    List<String> unwanted =
        IntStream.range(0, 2 * REPEATS).mapToObj(n -> hold("leaver-" + n)).toList();
    repeat("Cancel", n -> gateway.call("POST", unwanted.get(n) + "/cancel", Map.of()));
  }

  /** Returns the path of the reservation. */
  private String hold(String buyer) {
    HttpResponse<String> answer = sluice.gateway().buy(ID, buyer);
    BenchFailure.require(answer.statusCode() == 201, "A purchase gave %s", answer.body());
    return LIST + "/" + JsonMapper.shared().readTree(answer.body()).required("id").asString();
  }

  private void read() throws Exception {
    Api admin = sluice.admin();
    repeat("Admin: show the sale", n -> admin.get(SALE));
    repeat("Admin: a page of sales", n -> admin.get("/v1/sales?limit=" + SALES));
    repeat("Admin: a page of reservations", n -> admin.get(LIST + "?limit=100"));
    repeat("Admin: a page of a rare status", n -> admin.get(LIST + "?limit=100&status=cancelled"));
    repeat("Admin: a buyer's reservations", n -> admin.get(LIST + "?buyer=buyer-" + n));
    repeat("Admin: a page of the journal", n -> admin.get(SALE + "/journal?order=newest&limit=20"));
    repeat("Admin: past audits", n -> admin.get("/v1/reconciliations?limit=1"));
    once(
        "Page through all reservations",
        true,
        n -> {
          String after = "";
          do {
            JsonNode next = admin.get(LIST + "?limit=1000" + after).required("next");
            after = next.isNull() ? "" : "&after=" + next.asString();
          } while (!after.isEmpty());
        });
  }

  private void bulk(Stores stores) throws Exception {
    Api admin = sluice.admin();
    once(
        "Export as CSV",
        true,
        n -> {
          long lines = admin.text("GET", LIST, "", "Accept", "text/csv").lines().count();
          BenchFailure.require(lines > reservations, "The export has only %d lines.", lines);
        });
    String list = allowList();
    once(
        "Upload an allow list",
        true,
        n -> admin.call("PUT", "/v1/sales/other-0/allow-list", list, "Content-Type", "text/csv"));
    once("Audit the sale", true, n -> sluice.audit(new Sales("main-", Workload.HOT, reservations)));
    once(
        "Rebuild after a Redis flush, until it sells",
        true,
        n -> {
          stores.flushRedis();
          Clock.until(
              "the gate is rebuilt",
              () -> sluice.gateway().buy(ID, "after-flush").statusCode() == 201);
        });
    Clock.until(
        "every gate is rebuilt",
        () ->
            admin
                .call("POST", "/v1/reconciliations", Map.of("dry_run", true))
                .required("findings")
                .isEmpty());
  }

  private String allowList() {
    return IntStream.range(0, reservations)
        .mapToObj(n -> "member-" + n + "\n")
        .collect(Collectors.joining());
  }

  private void commands(Path dir) throws Exception {
    Path list = Files.writeString(dir.resolve("allow-list.txt"), allowList());
    command(false, "migrate");
    command(false, "doctor");
    command(true, "reconcile");
    command(true, "sale list");
    command(false, "sale show", ID);
    command(false, "sale pause", ID);
    command(false, "sale resume", ID);
    command(true, "sale allow", "other-1", list.toString());
    command(
        true, "sale export", ID, "--output", dir.resolve("export-" + scale + ".csv").toString());
  }

  /** Only a sale without holds can be archived, so this takes one that confirms at once. */
  private void archive(Meter meter) throws Exception {
    Sales paid = new Sales("paid-", Workload.HOT, reservations);
    Map<String, Object> rules = paid.rules();
    rules.put("hold_seconds", 0);
    sluice.open(paid.ids(), rules);
    meter.sellOut(sluice, paid);
    sluice.end(paid);
    once("Archive", true, n -> sluice.archive(paid));
  }

  private void command(boolean grows, String name, String... arguments) throws Exception {
    String[] words =
        Stream.of(name.split(" "), arguments).flatMap(Stream::of).toArray(String[]::new);
    once("`sluice " + name + "`", grows, n -> sluice.run(words));
  }

  private void once(String name, boolean grows, Action action) throws Exception {
    millis.put(new Call(name, grows), time(action, 0));
  }

  /** The first half of the calls are a warm-up. */
  private void repeat(String name, Action action) throws Exception {
    double[] times = new double[2 * REPEATS];
    for (int n = 0; n < times.length; n++) {
      times[n] = time(action, n);
    }
    millis.put(
        new Call(name, false), Results.median(Arrays.copyOfRange(times, REPEATS, times.length)));
  }

  private static double time(Action action, int repeat) throws Exception {
    Clock clock = new Clock();
    action.run(repeat);
    return clock.seconds() * 1_000;
  }
}
