package dev.sluice.cli.cases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.primitives.Bytes;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.Node;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import dev.sluice.cli.Wire;
import dev.sluice.local.Link;
import dev.sluice.local.SharedStack;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

class ConnectionsTest extends SharedShop {
  private static final Duration LONG = Duration.ofSeconds(30);
  private static final Map<String, String> IMPATIENT = Map.of("SLUICE_IDLE_SECONDS", "1");

  @ConcurrentTest
  void aConnectionOverTheCapIsToldSoAndAFreedPlaceIsUsedAgain() throws IOException {
    ShopSale sale = shop.sale(5);
    try (Node gateway = shop.startGateway(Map.of("SLUICE_MAX_CONNECTIONS", "16"))) {
      List<Wire> open = new ArrayList<>();
      for (int i = 0; i < 16; i++) {
        open.add(new Wire(gateway.api()));
        open.get(i).send(Call.get(sale.path())).expect("200");
      }

      try (Wire extra = new Wire(gateway.api())) {
        Answer full = extra.send(sale.purchase("ann")).expect("503 unavailable");
        assertThat(full.header("Retry-After")).isNotNull();
        assertThat(extra.closedWithin(LONG)).isTrue();
      }

      open.get(0).send(sale.purchase("bob")).expect("202 queued");
      for (Wire wire : open) {
        wire.close();
      }
      Shop.eventually(() -> assertThat(gateway.metric("connections")).isZero());
      sale.via(gateway.api()).queue("ann");
    }
  }

  @ConcurrentTest
  void idleConnectionsAreClosedByBothApis() throws IOException {
    try (Node gateway = shop.startGateway(IMPATIENT);
        Node admin = shop.startAdmin(IMPATIENT);
        Wire mute = new Wire(gateway.api());
        Wire muteOperator = new Wire(admin.api());
        Wire used = new Wire(gateway.api())) {
      used.send(Call.get("/v1/sales/none")).expect("404 unknown_sale");

      assertThat(mute.closedWithin(LONG)).isTrue();
      assertThat(used.closedWithin(LONG)).isTrue();
      assertThat(muteOperator.closedWithin(LONG)).isTrue();
    }
  }

  @ConcurrentTest
  void aRequestThatTricklesInIsCutOff() throws IOException {
    ShopSale sale = shop.sale(1);
    byte[] request =
        sale.purchase("ann")
            .as(Shop.SERVICE_KEY)
            .body("application/json", " ".repeat(200).getBytes(UTF_8))
            .bytes();
    try (Node gateway = shop.startGateway(IMPATIENT);
        Wire inHead = new Wire(gateway.api());
        Wire inBody = new Wire(gateway.api())) {
      int body = request.length - 200;
      inBody.write(Arrays.copyOf(request, body));
      Map<Wire, Integer> next = new HashMap<>(Map.of(inHead, 0, inBody, body));

      for (int sent = 0; sent < 150 && !next.isEmpty(); sent++) {
        for (Wire wire : Set.copyOf(next.keySet())) {
          if (wire.closedWithin(Duration.ofMillis(100))) {
            next.remove(wire);
          } else {
            wire.write(new byte[] {request[next.get(wire) + sent]});
          }
        }
      }

      assertThat(next).isEmpty();
      Shop.eventually(() -> assertThat(gateway.metric("requests_in_flight")).isZero());
    }
  }

  @ConcurrentTest
  void requestsSentBackToBackAreAnsweredInOrder() throws IOException {
    ShopSale sale = shop.sale(1);
    try (Socket socket = new Socket("127.0.0.1", shop.gateway().port())) {
      socket
          .getOutputStream()
          .write(
              Bytes.concat(
                  sale.purchase("ann").waiting(30).as(Shop.SERVICE_KEY).bytes(),
                  sale.purchase("cy").bytes(),
                  sale.purchase("bob").as(Shop.SERVICE_KEY).with("Connection", "close").bytes()));

      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .containsSubsequence("HTTP/1.1 201", "HTTP/1.1 401", "HTTP/1.1 409");
    }
  }

  @ConcurrentTest
  void workBeyondTheBoundIsShedAndNothingComesOfIt() {
    ShopSale sale = shop.sale(100);
    try (Link link = Link.to(SharedStack.get().redis().port());
        Node gateway =
            shop.startGateway(
                Map.of(
                    "SLUICE_REDIS_URL", "redis://" + link.address(),
                    "SLUICE_MAX_IN_FLIGHT", "16",
                    "SLUICE_GATEWAY_THREADS", "1"))) {
      sale.via(gateway.api()).hold("first");
      link.cutSilently();
      Map<String, Answer> answers = new ConcurrentHashMap<>();

      // The link is mended once all but 16 requests have had their answer without Redis. Those
      // answers can overtake the first claim on its way to the link.
      Crowd.start(
              List.of(gateway.api()),
              60,
              i -> i < 60 ? sale.purchase("b" + i) : null,
              (answer, i) -> {
                answers.put("b" + i, answer);
                if (answers.size() == 60 - 16) {
                  Shop.eventually(() -> assertThat(link.faultsFired()).isPositive());
                  link.heal();
                }
              })
          .join();
      Map<String, Answer> shed =
          Maps.filterValues(answers, each -> each.outcome().equals("503 unavailable"));
      assertThat(shed.values())
          .hasSizeGreaterThanOrEqualTo(44)
          .allMatch(each -> each.header("Retry-After") != null);
      assertThat(answers.values()).anyMatch(Answer::ok);
      sale.awaitVerdicts();
      assertThat(sale.ledger().values())
          .noneMatch(each -> shed.containsKey(each.get("buyer").asText()));
      sale.via(gateway.api()).hold("last");
    }
  }
}
