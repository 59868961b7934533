package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Ascii;
import com.google.common.primitives.Bytes;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * An HTTP request. Bodies are written as loose JSON, with bare field names and single quotes, and
 * sent as strict JSON.
 */
public record Call(String method, String path, Map<String, String> headers, byte[] body) {
  private static final ObjectMapper LOOSE =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(com.fasterxml.jackson.core.json.JsonWriteFeature.ESCAPE_NON_ASCII)
          .build();

  public static Call of(String method, String path) {
    return new Call(method, path, Map.of(), new byte[0]);
  }

  public static Call get(String path) {
    return of("GET", path);
  }

  public static Call post(String path, String looseJson) {
    return of("POST", path).body(json(looseJson));
  }

  public static JsonNode json(String loose) {
    try {
      return LOOSE.readTree(loose);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(loose, e);
    }
  }

  public Call body(JsonNode json) {
    try {
      return body("application/json", LOOSE.writeValueAsBytes(json));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends these very bytes. */
  public Call body(String contentType, byte[] bytes) {
    return new Call(method, path, headers, bytes).with("Content-Type", contentType);
  }

  /** Sets a header. Null leaves it out, even where it would be added by default. */
  public Call with(String header, String value) {
    Map<String, String> all = new LinkedHashMap<>(headers);
    all.put(header, value);
    return new Call(method, path, all, body);
  }

  /** Uses a key or a buyer's token, or none for null. */
  public Call as(String bearer) {
    return with("Authorization", bearer == null ? null : "Bearer " + bearer);
  }

  public Call key(String idempotencyKey) {
    return with("Idempotency-Key", idempotencyKey);
  }

  public Call waiting(int seconds) {
    return with("Prefer", "wait=" + seconds);
  }

  /** The request as it goes over the wire. Each character of its head is one byte. */
  public byte[] bytes() {
    StringBuilder head =
        new StringBuilder(method + " " + path + " HTTP/1.1\r\nHost: localhost\r\n");
    headers.forEach(
        (name, value) -> head.append(value == null ? "" : name + ": " + value + "\r\n"));
    head.append("Content-Length: ").append(body.length).append("\r\n\r\n");
    return Bytes.concat(head.toString().getBytes(ISO_8859_1), body);
  }

  Call orAs(String bearer) {
    return headers.containsKey("Authorization") ? this : as(bearer);
  }

  @Override
  public String toString() {
    return method + " " + path + " " + Ascii.truncate(new String(body, UTF_8), 300, "...");
  }
}
