package dev.sluice.cli.sale;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.UrlEscapers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Names;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Keys;
import dev.sluice.common.runtime.SettingError;
import dev.sluice.common.runtime.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.StringJoiner;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calls the admin API at {@code SLUICE_ADMIN_URL}. Any answer but a success is a {@link Failure}.
 */
public final class AdminClient {
  private static final String URL = "SLUICE_ADMIN_URL";
  private static final int PAGE = 1000;
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(3);

  private final String base;
  private final String keySetting;
  private final String key;
  private final HttpClient http;

  public AdminClient(Settings settings) {
    base = base(URL, settings.optional(URL).orElse("http://127.0.0.1:8081"));
    keySetting =
        Stream.of("SLUICE_ADMIN_KEY", "SLUICE_VIEWER_KEY")
            .filter(name -> !settings.list(name).isEmpty())
            .findFirst()
            .orElseThrow(
                () ->
                    new SettingError(
                        "SLUICE_ADMIN_KEY",
                        "is not set; set it to a key of the admin at "
                            + base
                            + " (beside `sluice dev`, run: . .sluice/env)"));
    key = Keys.required(settings, keySetting, "").first();
    http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .build();
  }

  /** A server's URL without its last slash. The name is of the setting or option that gave it. */
  public static String base(String name, String url) {
    if (!url.matches("https?://([A-Za-z0-9.-]+|\\[[0-9a-fA-F:]+])(:\\d{1,5})?(/[\\w./~-]*)?")) {
      throw new SettingError(name, "must be a URL such as http://127.0.0.1:8081");
    }
    return url.replaceFirst("/+$", "");
  }

  /** The path of a sale. */
  public static String path(String sale) {
    return "/v1/sales/" + Names.saleId(sale);
  }

  /** A query string from names and values in turn. A null value is left out. */
  static String query(@Nullable Object... pairs) {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    for (int i = 0; i < pairs.length; i += 2) {
      Object value = pairs[i + 1];
      if (value != null) {
        query.add(pairs[i] + "=" + UrlEscapers.urlFormParameterEscaper().escape(value.toString()));
      }
    }
    return query.toString();
  }

  public JsonNode get(String path) {
    return json(send(request(path)));
  }

  @CanIgnoreReturnValue
  public JsonNode call(String method, String path, JsonNode body) {
    return json(send(request(method, path, body)));
  }

  /** Visits the elements of a field on every page of a list. */
  void each(String path, String filter, String field, Consumer<JsonNode> visitor) {
    String after = null;
    do {
      JsonNode page = get(path + query("limit", PAGE, "after", after) + filter.replace('?', '&'));
      page.path(field).forEach(visitor);
      after = page.path("next").textValue();
    } while (after != null);
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(base + path))
        .timeout(ANSWER_TIMEOUT)
        .header("Authorization", "Bearer " + key);
  }

  HttpRequest.Builder request(String method, String path, JsonNode body) {
    return request(path)
        .header("Content-Type", "application/json")
        .method(method, HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body)));
  }

  /** Returns a success whose body is still to be read. */
  HttpResponse<InputStream> send(HttpRequest.Builder request) {
    HttpResponse<InputStream> response;
    try {
      response = http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    } catch (ConnectException | HttpConnectTimeoutException e) {
      throw Failure.cannotRun(
          "Nothing answers at "
              + base
              + ". Start `sluice admin`, or set "
              + URL
              + " to its address.");
    } catch (IOException e) {
      throw lost(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
    if (response.statusCode() >= 300) {
      throw failure(response);
    }
    return response;
  }

  JsonNode json(HttpResponse<InputStream> response) {
    try (InputStream body = response.body()) {
      return Json.MAPPER.readTree(body);
    } catch (JsonProcessingException e) {
      throw stranger(response);
    } catch (IOException e) {
      throw lost(e);
    }
  }

  Failure lost(IOException cause) {
    return Failure.cannotRun(
        "The call to "
            + base
            + " broke off: "
            + Async.describe(cause)
            + ". Run the command again.");
  }

  private Failure failure(HttpResponse<InputStream> response) {
    JsonNode problem = json(response);
    if (!problem.has("code")) {
      return stranger(response);
    }
    String detail = problem.path("detail").asText();
    if (response.statusCode() == 401) {
      return Failure.cannotRun(
          base + " does not accept the key in " + keySetting + ". Check that and " + URL + ".");
    }
    if (problem.path("code").asText().equals("unknown_sale")) {
      return Failure.refused(detail + " `sluice sale list` shows them all.");
    }
    return response.statusCode() >= 500 ? Failure.cannotRun(detail) : Failure.refused(detail);
  }

  private Failure stranger(HttpResponse<?> response) {
    return Failure.cannotRun(
        base
            + " answered "
            + response.statusCode()
            + ", but not as Sluice's admin does. Check "
            + URL
            + ".");
  }
}
