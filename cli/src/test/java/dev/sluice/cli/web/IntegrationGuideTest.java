package dev.sluice.cli.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Call;
import dev.sluice.cli.Event;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of docs/integrate.md, as they stand on the page. */
public class IntegrationGuideTest extends SharedShop {
  private static final Path PAGE = Path.of(System.getProperty("sluice.home"), "docs/integrate.md");
  private static final String CLASS =
      """
      import static java.nio.charset.StandardCharsets.UTF_8;
      import com.fasterxml.jackson.databind.*;
      import com.nimbusds.jose.*;
      import com.nimbusds.jose.crypto.*;
      import com.nimbusds.jwt.*;
      import dev.sluice.cli.web.IntegrationGuideTest.*;
      import java.io.*;
      import java.net.*;
      import java.net.http.*;
      import java.net.http.HttpRequest.BodyPublishers;
      import java.net.http.HttpResponse.BodyHandlers;
      import java.sql.Connection;
      import java.sql.PreparedStatement;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.*;
      import org.apache.kafka.clients.consumer.*;
      public class Guide implements Examples {
      """;

  @TempDir static Path folder;
  private static Examples guide;

  /** The page's public methods. */
  public interface Examples {
    HttpResponse<String> buy(String saleUrl, String token, String key, String sku) throws Exception;

    String token(String buyer, String secret) throws Exception;

    boolean pay(String reservationUrl, String serviceKey, Card card) throws Exception;

    int consume(Consumer<String, String> kafka, Connection db) throws Exception;
  }

  /** A payment provider that notes what it is asked, and how the reservation stood just then. */
  public record Card(boolean good, Supplier<String> status, List<String> steps) {
    public String authorise() {
      steps.add("authorise " + status.get());
      return "auth-1";
    }

    public boolean capture(String authorisation) {
      steps.add("capture " + status.get());
      return good;
    }

    public void voidAuthorisation(String authorisation) {
      steps.add("void " + status.get());
    }
  }

  @BeforeAll
  static void compileThePage() throws Exception {
    Path source = Files.writeString(folder.resolve("Guide.java"), CLASS + blocks("java") + "}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, Examples.class.getClassLoader())) {
      guide = (Examples) loader.loadClass("Guide").getConstructor().newInstance();
    }
  }

  @Test
  void theCurlLineGetsTheAnswerThatIsShown() throws Exception {
    ShopSale sale = shop.saleNamed("spring-drop");
    sale.put("items: [{sku: 'shoe-42', stock: 1}]").expect("201");
    ProcessBuilder shell = new ProcessBuilder("sh", "-euc", blocks("sh")).redirectErrorStream(true);
    shell
        .environment()
        .putAll(
            Map.of(
                "GATEWAY",
                shop.gateway().url(),
                "SALE",
                sale.id(),
                "SLUICE_SERVICE_KEY",
                Shop.SERVICE_KEY));

    JsonNode answer = Json.read(shell.start().getInputStream().readAllBytes());

    for (Map.Entry<String, JsonNode> shown : Json.MAPPER.readTree(blocks("json")).properties()) {
      if (Set.of("id", "expires_at").contains(shown.getKey())) {
        assertThat(answer.path(shown.getKey()).asText()).as("%s", answer).isNotEmpty();
      } else {
        assertThat(answer.get(shown.getKey())).as("%s", answer).isEqualTo(shown.getValue());
      }
    }
  }

  @Test
  void aRetryAfterALostAnswerGetsTheLastUnitOnce() throws Exception {
    ShopSale sale = shop.sale(1);
    List<Answer> answers = new CopyOnWriteArrayList<>();
    HttpServer lossy = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    lossy.createContext(
        "/",
        exchange -> {
          Call call =
              Call.of("POST", exchange.getRequestURI().getPath())
                  .body("application/json", exchange.getRequestBody().readAllBytes());
          for (String header : List.of("Authorization", "Idempotency-Key", "Prefer")) {
            call = call.with(header, exchange.getRequestHeaders().getFirst(header));
          }
          Answer answer = sale.send(call);
          answers.add(answer);
          if (answers.size() > 1) {
            exchange.sendResponseHeaders(answer.status(), answer.body().length);
            exchange.getResponseBody().write(answer.body());
          }
          exchange.close();
        });
    lossy.start();
    try {
      String url = "http://127.0.0.1:" + lossy.getAddress().getPort() + sale.path();
      HttpResponse<String> bought =
          guide.buy(url, guide.token("ann", Shop.JWT_SECRET), "k", ShopSale.SKU);

      assertThat(answers).extracting(Answer::outcome).containsExactly("201 held", "201 held");
      assertThat(bought.body()).isEqualTo(answers.get(0).text()).contains("\"buyer\":\"ann\"");
      sale.awaitBooks(1, 0, 1, 0);
    } finally {
      lossy.stop(0);
    }
  }

  @Test
  void aPaymentIsCapturedOnlyAfterItsConfirm() throws Exception {
    ShopSale sale = shop.sale(1);
    assertThat(pay(sale, sale.hold("ann"), true))
        .containsExactly("authorise held", "capture confirmed", "paid");
    sale.awaitBooks(1, 0, 0, 1);
  }

  @Test
  void aLatePaymentIsVoided() throws Exception {
    ShopSale sale = shop.sale(1, "hold_seconds: 1");
    String id = sale.queue("ann");
    sale.awaitStatus(id, "expired");
    assertThat(pay(sale, id, true)).containsExactly("authorise expired", "void expired", "unpaid");
  }

  @Test
  void aFailedCapturePutsTheUnitBack() throws Exception {
    ShopSale sale = shop.sale(1);
    assertThat(pay(sale, sale.hold("ann"), false))
        .containsExactly("authorise held", "capture confirmed", "unpaid");
    sale.awaitBooks(1, 1, 0, 0);
  }

  @Test
  void readingTheEventsAgainChangesNoOrder() throws Exception {
    ShopSale rehearsal = shop.sale(1, "rehearsal: true");
    String rehearsed = rehearsal.hold("bob");
    ShopSale sale = shop.sale(1);
    String id = sale.confirm(sale.hold("ann")).expect("200 confirmed").id();
    Shop.eventually(
        () ->
            assertThat(shop.events())
                .extracting(Event::key)
                .contains(rehearsed)
                .filteredOn(id::equals)
                .hasSizeGreaterThan(1));
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            shop.environment().get("SLUICE_KAFKA_BOOTSTRAP"),
            "group.id",
            shop.namespace() + ".orders",
            "enable.auto.commit",
            false,
            "auto.offset.reset",
            "earliest");

    try (Handle db = shop.jdbi().open();
        Consumer<String, String> kafka =
            new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      db.execute(blocks("sql"));
      kafka.assign(
          kafka.partitionsFor(shop.kafka().events()).stream()
              .map(each -> new TopicPartition(each.topic(), each.partition()))
              .toList());
      assertThat(consumeAll(kafka, db.getConnection())).isGreaterThanOrEqualTo(2);
      // The shop's other sales may add events, so a row's transaction id shows if it was rewritten.
      String order =
          "SELECT concat_ws(' ', buyer, status, version, xmin) FROM orders WHERE reservation IN (?, ?)";
      String first = db.select(order, id, rehearsed).mapTo(String.class).one();
      consumeAll(kafka, db.getConnection());

      assertThat(db.select(order, id, rehearsed).mapTo(String.class).one())
          .isEqualTo(first)
          .startsWith("ann confirmed 2 ");
      db.getConnection().setAutoCommit(true);
      db.execute("DROP TABLE orders");
    }
  }

  @Test
  void theTableOfErrorsHasEveryCodeOfTheGatewayWithItsStatus() throws IOException {
    String page = Files.readString(PAGE);
    for (Code code : EnumSet.complementOf(EnumSet.of(Code.ALREADY_STARTED, Code.NOT_ARCHIVABLE))) {
      assertThat(page).containsPattern("\\| " + code.status() + " \\|[^|]*`" + code.wire() + "`");
    }
  }

  private static int consumeAll(Consumer<String, String> kafka, Connection db) throws Exception {
    kafka.seekToBeginning(kafka.assignment());
    Map<TopicPartition, Long> ends = kafka.endOffsets(kafka.assignment());
    int fresh = 0;
    while (ends.keySet().stream().anyMatch(each -> kafka.position(each) < ends.get(each))) {
      fresh += guide.consume(kafka, db);
    }
    return fresh;
  }

  private static List<String> pay(ShopSale sale, String id, boolean goodCard) throws Exception {
    Card card = new Card(goodCard, () -> sale.read(id).field("status"), new ArrayList<>());
    boolean paid = guide.pay(shop.gateway().url() + sale.path(id), Shop.SERVICE_KEY, card);
    card.steps().add(paid ? "paid" : "unpaid");
    return card.steps();
  }

  private static String blocks(String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Files.readString(PAGE))
        .results()
        .map(block -> block.group(1))
        .collect(Collectors.joining());
  }
}
