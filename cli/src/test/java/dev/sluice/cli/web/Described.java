package dev.sluice.cli.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Api;
import dev.sluice.cli.Call;
import dev.sluice.common.model.Json;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** An API whose every answer is checked against the OpenAPI document that it serves. */
final class Described {
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

  private final Api api;
  private final JsonNode document;

  /** Each operation's success statuses that no answer has had yet. */
  private final Set<String> unseen = new TreeSet<>();

  Described(Api api) {
    this.api = api;
    document = api.as(null).get("/openapi.json").expect("200").json();
    // Clients must allow for new fields, but here a field that is not described is a mistake.
    for (JsonNode schema : withField(document, "properties").toList()) {
      ((ObjectNode) schema).put("additionalProperties", false);
    }
    for (JsonNode operation : withField(document, "operationId").toList()) {
      operation
          .get("responses")
          .propertyStream()
          .map(Map.Entry::getKey)
          .filter(status -> status.startsWith("2"))
          .forEach(status -> unseen.add(operation.get("operationId").asText() + " " + status));
    }
    send(Call.get("/openapi.json").as(null), "200");
  }

  JsonNode schema(String name) {
    return document.at("/components/schemas/" + name);
  }

  Set<String> unseen() {
    return unseen;
  }

  /** Sends a call, and checks its outcome and that the document describes it. */
  Answer send(Call call, String outcome) {
    Answer answer = api.send(call).expect(outcome);
    JsonNode operation = operation(call);
    JsonNode response = resolve(operation.path("responses").path("" + answer.status()));
    assertThat(response.isObject()).as("whether this status is described: %s", answer).isTrue();
    response
        .path("headers")
        .fieldNames()
        .forEachRemaining(
            name -> assertThat(answer.header(name)).as("%s of %s", name, answer).isNotNull());
    check(response, answer.header("Content-Type"), answer.body(), answer);
    if (answer.ok()) {
      checkRequest(operation, call);
    } else {
      assertThat(response.get("description").asText())
          .as("%s", answer)
          .contains("`" + answer.field("code") + "`");
    }
    unseen.remove(operation.get("operationId").asText() + " " + answer.status());
    return answer;
  }

  private void checkRequest(JsonNode operation, Call call) {
    if (call.body().length > 0) {
      check(operation.path("requestBody"), call.headers().get("Content-Type"), call.body(), call);
    }
    String query = URI.create(call.path()).getRawQuery();
    if (query != null) {
      assertThat(
              operation
                  .path("parameters")
                  .valueStream()
                  .map(each -> resolve(each).get("name").asText()))
          .containsAll(Splitter.on('&').withKeyValueSeparator('=').split(query).keySet());
    }
  }

  private void check(JsonNode message, String contentType, byte[] body, Object what) {
    if (body.length == 0) {
      assertThat(message.has("content")).as("whether a body is described for %s", what).isFalse();
      return;
    }
    String type = contentType.split(";")[0];
    JsonNode schema = message.path("content").path(type).path("schema");
    assertThat(schema.isObject()).as("whether %s is described for %s", type, what).isTrue();
    if (type.endsWith("json")) {
      ObjectNode root = schema.deepCopy();
      root.set("components", document.get("components"));
      assertThat(
              SCHEMAS
                  .getSchema(root)
                  .validate(
                      Json.read(body),
                      context ->
                          context.executionConfig(config -> config.formatAssertionsEnabled(true))))
          .as("%s", what)
          .isEmpty();
    }
  }

  private JsonNode operation(Call call) {
    String path = URI.create(call.path()).getPath();
    return document
        .get("paths")
        .propertyStream()
        .filter(each -> path.matches(each.getKey().replaceAll("\\{\\w+}", "[^/]+")))
        .findFirst()
        .orElseThrow(() -> new AssertionError(path + " is not described"))
        .getValue()
        .path(call.method().toLowerCase(Locale.ROOT));
  }

  private JsonNode resolve(JsonNode node) {
    return node.has("$ref") ? document.at(node.get("$ref").asText().substring(1)) : node;
  }

  private static Stream<JsonNode> withField(JsonNode node, String field) {
    return Stream.concat(
        Stream.of(node).filter(each -> each.has(field)),
        node.valueStream().flatMap(child -> withField(child, field)));
  }
}
