package dev.sluice.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP server on loopback, called with a bearer key. */
record Api(int port, String key) {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  String address() {
    return "127.0.0.1:" + port;
  }

  String url() {
    return "http://" + address();
  }

  /** Whether the server is up and gives this path a 200. */
  boolean answers(String path) {
    try {
      return send("GET", path, "").statusCode() == 200;
    } catch (UncheckedIOException notListening) {
      return false;
    }
  }

  JsonNode get(String path) {
    return call("GET", path, "");
  }

  /** Sends a request that must succeed, and reads its JSON. */
  JsonNode call(String method, String path, Object body, String... headers) {
    return JsonMapper.shared().readTree(text(method, path, body, headers));
  }

  String text(String method, String path, Object body, String... headers) {
    HttpResponse<String> response = send(method, path, body, headers);
    BenchFailure.require(
        response.statusCode() < 300,
        "%s %s gave %d: %s",
        method,
        path,
        response.statusCode(),
        response.body());
    return response.body();
  }

  /** Buys a unit of the sale's first item, and waits for the verdict. */
  HttpResponse<String> buy(String sale, String buyer) {
    return send(
        "POST",
        "/v1/sales/" + sale + "/reservations",
        Map.of("buyer", buyer, "items", List.of(Map.of("sku", "sku-0", "quantity", 1))),
        "Idempotency-Key",
        buyer,
        "Prefer",
        "wait=10");
  }

  /** A body that is a string goes as it is, and any other as JSON. */
  private HttpResponse<String> send(String method, String path, Object body, String... headers) {
    String text = body instanceof String raw ? raw : JsonMapper.shared().writeValueAsString(body);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url() + path))
            .method(method, BodyPublishers.ofString(text))
            .timeout(Clock.PATIENCE)
            .header("Authorization", "Bearer " + key)
            .header("Content-Type", "application/json");
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    try {
      return CLIENT.send(request.build(), BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(method + " " + url() + path + " failed", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BenchFailure("Interrupted.");
    }
  }
}
