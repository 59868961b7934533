package dev.sluice.cli;

import com.google.common.collect.Maps;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** A client of one gateway or admin. A call that names no bearer is sent with {@code key}. */
public record Api(int port, String key) {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  /** The same server, with another key, a buyer's token or null for neither. */
  public Api as(String bearer) {
    return new Api(port, bearer);
  }

  public Answer get(String path) {
    return send(Call.get(path));
  }

  public Answer post(String path, String looseJson) {
    return send(Call.post(path, looseJson));
  }

  public Answer put(String path, String looseJson) {
    return send(Call.of("PUT", path).body(Call.json(looseJson)));
  }

  public Answer patch(String path, String looseJson) {
    return send(Call.of("PATCH", path).body(Call.json(looseJson)));
  }

  public Answer delete(String path) {
    return send(Call.of("DELETE", path));
  }

  public Answer send(Call call) {
    return sendAsync(call).join();
  }

  public CompletableFuture<Answer> sendAsync(Call call) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url() + call.path()))
            .timeout(Duration.ofSeconds(90))
            .method(call.method(), HttpRequest.BodyPublishers.ofByteArray(call.body()));
    Maps.filterValues(call.orAs(key).headers(), Objects::nonNull).forEach(request::header);
    long start = System.nanoTime();
    return CLIENT
        .sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
        .thenApply(
            response -> {
              Map<String, String> headers = new HashMap<>();
              response
                  .headers()
                  .map()
                  .forEach(
                      (name, values) ->
                          headers.put(name.toLowerCase(Locale.ROOT), String.join(", ", values)));
              return new Answer(
                  call, response.statusCode(), headers, response.body(), System.nanoTime() - start);
            });
  }
}
