package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.sluice.common.model.Json;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.Map;

/**
 * An HTTP response.
 *
 * @param headers by their names in lower case
 * @param nanos from sending the request to the end of the response
 */
public record Answer(Call call, int status, Map<String, String> headers, byte[] body, long nanos) {
  public String header(String name) {
    return headers.get(name.toLowerCase(Locale.ROOT));
  }

  public String text() {
    return new String(body, UTF_8);
  }

  public JsonNode json() {
    return Json.read(body);
  }

  /** The text of a field, given as a path such as {@code items/0/sku}, or "" if it is missing. */
  public String field(String path) {
    return json().at("/" + path).asText();
  }

  public Instant time(String path) {
    return OffsetDateTime.parse(field(path)).toInstant();
  }

  public String id() {
    return field("id");
  }

  public boolean ok() {
    return status / 100 == 2;
  }

  /**
   * The status, and then a problem's code or a reservation's status: "409 sold_out", "201 held".
   */
  public String outcome() {
    if (!headers.getOrDefault("content-type", "").contains("json")) {
      return Integer.toString(status);
    }
    return (status + " " + field(ok() ? "status" : "code")).strip();
  }

  /** Fails unless the {@link #outcome} is one of these. */
  public Answer expect(String... outcomes) {
    assertThat(outcome()).as("%s", this).isIn((Object[]) outcomes);
    return this;
  }

  /** Fails unless the problem's detail names all of these. */
  public Answer naming(String... causes) {
    assertThat(field("detail")).as("%s", this).contains(causes);
    return this;
  }

  @Override
  public String toString() {
    return call + " -> " + status + " " + Ascii.truncate(text(), 600, "...");
  }
}
