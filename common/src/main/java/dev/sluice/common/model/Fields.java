package dev.sluice.common.model;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A JSON object from a user, read strictly. Every mistake is a problem that names its field. */
public final class Fields {
  private static final Instant EARLIEST = Instant.parse("1971-01-01T00:00:00Z");
  private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");

  /** The offset may be +08:00, +0800 or +08. */
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private final JsonNode node;
  private final String parent;
  private final int index;

  private Fields(JsonNode node, String parent, int index, List<String> known) {
    this.node = node;
    this.parent = parent;
    this.index = index;
    if (!node.isObject()) {
      throw Problem.invalid(
          (index < 0 ? "The body" : parent + "[" + index + "]") + " must be a JSON object.");
    }
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      if (!known.contains(field.getKey())) {
        throw unknownFields(known);
      }
    }
  }

  /** Reads a body that may have only the known fields. An empty body is an empty object. */
  public static Fields parse(byte[] body, List<String> known) {
    try {
      return new Fields(
          body.length == 0 ? Json.object() : Json.MAPPER.readTree(body), "", -1, known);
    } catch (JsonProcessingException e) {
      throw Problem.invalid("The body " + complaint(e));
    } catch (IOException e) {
      throw Problem.invalid("The body is not valid JSON in UTF-8.");
    }
  }

  /** The end of a sentence that says where and why some text is not JSON. */
  public static String complaint(JsonProcessingException e) {
    JsonLocation at = e.getLocation();
    String cause =
        Splitter.onPattern(" \\(|: expected|: enable| for `")
            .split(e.getOriginalMessage())
            .iterator()
            .next();
    return "is not valid JSON"
        + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
        + ": "
        + Ascii.truncate(cause, 200, "...")
        + ".";
  }

  public boolean isEmpty() {
    return node.isEmpty();
  }

  public boolean has(String field) {
    return node.has(field);
  }

  public boolean isNull(String field) {
    return node.path(field).isNull();
  }

  public boolean is(String field, String text) {
    return text.equalsIgnoreCase(node.path(field).textValue());
  }

  /** A SKU, buyer or reference. An integer stands for its exact digits. */
  public String name(String field) {
    JsonNode value = required(field);
    if (!value.isTextual() && !value.isIntegralNumber()) {
      throw wrong(field, "must be a string");
    }
    try {
      return Names.check(field, value.asText());
    } catch (Problem e) {
      throw Problem.invalid(path(e.detail()));
    }
  }

  public @Nullable String optionalName(String field) {
    return node.hasNonNull(field) ? name(field) : null;
  }

  public int integer(String field, int min, int max) {
    JsonNode value = required(field);
    if (!value.isInt() || value.intValue() < min || value.intValue() > max) {
      String form =
          value.isTextual()
              ? ", without quotes"
              : value.isFloatingPointNumber() ? ", without a point" : "";
      throw wrong(field, "must be a whole number from " + min + " to " + max + form);
    }
    return value.intValue();
  }

  public int integer(String field, int min, int max, int otherwise) {
    return has(field) ? integer(field, min, max) : otherwise;
  }

  public boolean flag(String field) {
    JsonNode value = required(field);
    if (!value.isBoolean()) {
      throw wrong(field, "must be true or false");
    }
    return value.booleanValue();
  }

  public boolean flag(String field, boolean otherwise) {
    return has(field) ? flag(field) : otherwise;
  }

  /** An RFC 3339 time, in epoch milliseconds. */
  public long time(String field) {
    Instant time;
    try {
      time = OffsetDateTime.parse(required(field).asText().replace(' ', 'T'), TIME).toInstant();
    } catch (DateTimeParseException e) {
      throw wrong(field, "must be a time with an offset, such as 2027-03-01T20:00:00+08:00");
    }
    if (time.isBefore(EARLIEST) || time.isAfter(LATEST)) {
      throw wrong(field, "must be between the years 1971 and 9998");
    }
    return time.toEpochMilli();
  }

  /** An array of 1 to {@code max} objects. */
  public List<Fields> objects(String field, int max, List<String> known) {
    JsonNode array = required(field);
    if (!array.isArray() || array.isEmpty() || array.size() > max) {
      throw wrong(field, "must be an array of 1 to " + max + " objects");
    }
    List<Fields> objects = new ArrayList<>(array.size());
    for (int i = 0; i < array.size(); i++) {
      objects.add(new Fields(array.get(i), field, i, known));
    }
    return objects;
  }

  public Problem wrong(String field, String complaint) {
    return Problem.invalid(path(field) + " " + complaint + ".");
  }

  private JsonNode required(String field) {
    JsonNode value = node.get(field);
    if (value == null) {
      throw wrong(field, "is required");
    }
    return value;
  }

  private String path(String field) {
    return index < 0 ? field : parent + "[" + index + "]." + field;
  }

  private Problem unknownFields(List<String> known) {
    String unknown =
        node.properties().stream()
            .map(Map.Entry::getKey)
            .filter(field -> !known.contains(field))
            .limit(10)
            .map(field -> Names.quote(path(field)))
            .collect(Collectors.joining(", "));
    String expected = known.isEmpty() ? "none" : String.join(", ", known);
    return Problem.invalid("Unknown field " + unknown + ". Known fields: " + expected + ".");
  }
}
