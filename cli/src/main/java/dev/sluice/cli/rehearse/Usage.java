package dev.sluice.cli.rehearse;

import dev.sluice.cli.terminal.Failure;
import dev.sluice.common.runtime.Async;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Running totals of Redis and of the JVMs. The cost of a run is the difference of two readings. */
record Usage(Map<String, Double> totals) {
  private static final Pattern REDIS = Pattern.compile("(?m)^(\\w+):(?:calls=)?(\\d+)\\b");
  private static final Pattern JVM = Pattern.compile("(?m)^(sluice_jvm_gc_\\w+) (\\S+)$");
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** Sums over Redis's primaries and over the processes at the ops addresses. */
  static Usage read(Venue venue, List<URI> ops) {
    Map<String, Double> totals = new HashMap<>();
    for (var primary : venue.stores().redis().primaries()) {
      for (String section : List.of("stats", "memory", "commandstats")) {
        add(totals, REDIS, Async.join(primary.info(section)));
      }
    }
    ops.forEach(url -> add(totals, JVM, scrape(url)));
    return new Usage(totals);
  }

  private static void add(Map<String, Double> totals, Pattern figure, String text) {
    figure
        .matcher(text)
        .results()
        .forEach(line -> totals.merge(line.group(1), Double.valueOf(line.group(2)), Double::sum));
  }

  private static String scrape(URI ops) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(ops + "/metrics")).timeout(TIMEOUT).build();
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    String text =
        Async.join(
            http.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .handle((response, failure) -> failure == null ? response.body() : ""));
    if (!JVM.matcher(text).find()) {
      throw Failure.cannotRun("Sluice's metrics are not at " + request.uri() + ". Check --ops.");
    }
    return text;
  }

  /** How much a total has grown since the earlier reading. */
  double since(Usage earlier, String name) {
    return totals.getOrDefault(name, 0.0) - earlier.totals.getOrDefault(name, 0.0);
  }
}
