package dev.sluice.gateway;

import dev.sluice.common.runtime.SettingError;
import dev.sluice.common.runtime.Settings;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Lets pages from the configured origins call the API, and read its errors too. */
final class Cors {
  private static final String NAME = "SLUICE_CORS_ORIGINS";
  private static final Pattern ORIGIN = Pattern.compile("\\*|[a-z][a-z0-9+.-]*://[^/\\s*]+");

  private final Set<String> origins;

  Cors(Settings settings) {
    origins =
        settings.list(NAME).stream()
            .map(origin -> origin.toLowerCase(Locale.ROOT).replaceFirst("/$", ""))
            .collect(Collectors.toUnmodifiableSet());
    if (!origins.stream().allMatch(ORIGIN.asMatchPredicate())) {
      throw new SettingError(NAME, "must list origins such as https://shop.example, or be *");
    }
  }

  void allow(HttpServerRequest request) {
    if (origins.isEmpty()) {
      return;
    }
    MultiMap headers = request.response().headers().add(HttpHeaders.VARY, "Origin");
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    if (origin != null && (origins.contains(origin) || origins.contains("*"))) {
      headers.add(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, origins.contains(origin) ? origin : "*");
      headers.add(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, "Location, Retry-After");
    }
  }

  void preflight(HttpServerRequest request) {
    MultiMap headers = request.response().headers();
    if (headers.contains(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN)) {
      headers.add(HttpHeaders.ACCESS_CONTROL_ALLOW_METHODS, "GET, POST");
      headers.add(
          HttpHeaders.ACCESS_CONTROL_ALLOW_HEADERS,
          "Authorization, Content-Type, Idempotency-Key, Prefer");
      headers.add(HttpHeaders.ACCESS_CONTROL_MAX_AGE, "7200");
    }
  }
}
