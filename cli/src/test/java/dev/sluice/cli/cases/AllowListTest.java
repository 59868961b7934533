package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.Shop;
import dev.sluice.cli.ShopSale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

class AllowListTest extends SharedShop {
  @ConcurrentTest
  void anUploadTurnsTheListOnAndASecondReplacesIt() {
    ShopSale sale = shop.sale(10);
    String early = sale.hold("early");

    assertThat(sale.allow("PUT", "", "ann\nbob\nann\n").expect("200").field("duplicates"))
        .isEqualTo("1");

    assertThat(sale.show().field("allow_list")).isEqualTo("true");
    assertThat(sale.show().field("allow_list_size")).isEqualTo("2");
    sale.buy("cy").expect("403 not_eligible");
    sale.buy("Ann").expect("403 not_eligible");
    String ann = sale.hold("ann");

    sale.allow("PUT", "", "cy\n").expect("200");

    sale.hold("cy");
    sale.buy("bob").expect("403 not_eligible");
    assertThat(Crowd.send(shop.gateways(), 16, 2000, i -> sale.purchase("outsider" + i)))
        .allMatch(answer -> answer.status() == 403);
    assertThat(sale.hold("ann")).as("a winner who has left the list").isEqualTo(ann);
    assertThat(sale.hold("early")).as("a winner from before the list").isEqualTo(early);
    sale.assertAgreement();
  }

  @ConcurrentTest
  void aListThatIsOnAndEmptyAdmitsNobodyUntilBuyersAreAddedOrItIsOff() {
    ShopSale sale = shop.sale(10, "allow_list: true");
    sale.buy("ann").expect("403 not_eligible");

    sale.allow("POST", "", "ann\n").expect("200");
    sale.buy("bob").expect("403 not_eligible");
    assertThat(sale.allow("POST", "", "ann\nbob\n").expect("200").field("total")).isEqualTo("2");

    sale.hold("ann");
    sale.hold("bob");
    sale.patch("allow_list: false").expect("200");
    sale.hold("cy");
    sale.patch("allow_list: true").expect("200");
    sale.buy("dee").expect("403 not_eligible");
  }

  @ConcurrentTest
  void aDryRunShowsWhatAColumnHoldsAndChangesNothing() {
    ShopSale sale = shop.sale(10);
    String file = "name,member\nAnn Lee,m-1\n\"Ray, Bob\",m-2\n";

    Answer dry = sale.allow("PUT", "?column=member&dry_run=true", file).expect("200");

    assertThat(dry.field("buyers")).isEqualTo("2");
    assertThat(dry.json().get("samples")).isEqualTo(Call.json("['m-1', 'm-2']"));
    sale.hold("anyone");
    sale.allow("PUT", "?column=number", file).expect("400 invalid_request").naming("number");
    sale.allow("PUT", "?column=member", file).expect("200");
    sale.hold("m-2");
    sale.buy("member").expect("403 not_eligible");
  }

  @ConcurrentTest
  void aListSavedByASpreadsheetIsReadLikeTheCleanFileUnlessANumberIsMangled() {
    ShopSale sale = shop.sale(10);
    String saved = "\ufeffSpring drop;\r\n;\r\nbuyer;name\r\n007;Ann\r\n\r\n%s;Bob\r\n;\r\n";
    JsonNode clean = sale.allow("PUT", "?dry_run=true", "buyer\n007\n1234567890123456\n").json();
    String sound = saved.formatted("1234567890123456");
    assertThat(sale.allow("PUT", "?dry_run=true", sound).expect("200").json()).isEqualTo(clean);
    sale.allow("PUT", "", sound).expect("200");

    sale.allow("PUT", "", saved.formatted("1.23457E+15"))
        .expect("400 invalid_request")
        .naming("1.23457E+15", " 6");

    sale.hold("007");
    sale.hold("1234567890123456");
    sale.buy("buyer").expect("403 not_eligible");
  }

  @ConcurrentTest
  void aBuyerOnBothListsIsNeverRefusedWhileOneReplacesTheOther() {
    ShopSale sale = shop.sale(0, "lanes: 2");
    sale.allow("PUT", "", members(0, 6000)).expect("200");

    Knocking crowd = new Knocking(shop.gateways(), 2, i -> sale.purchase("m" + (3000 + i % 3000)));
    try (crowd) {
      crowd.awaitMore(1, "409 sold_out");
      sale.allow("PUT", "", members(3000, 9000)).expect("200");
      crowd.awaitMore(100, "409 sold_out");
    }

    assertThat(crowd.outcomes().elementSet()).containsOnly("409 sold_out");
  }

  @ConcurrentTest
  void outsidersAreStoppedInTheGatewayAndTheListSurvivesARebuild() {
    try (Shop own = Shop.start()) {
      ShopSale sale = own.sale(5000);
      sale.allow("PUT", "", members(0, 5000)).expect("200");
      sale.allow("POST", "", "added\n").expect("200");

      Shop.eventually(
          () -> {
            double before = own.metric("gate_batch_size_sum");
            assertThat(Crowd.send(own.gateways(), 16, 2000, i -> sale.purchase("outsider" + i)))
                .allMatch(answer -> answer.status() == 403);
            assertThat(own.metric("gate_batch_size_sum") - before).isLessThanOrEqualTo(20);
          });
      own.emptyRedis();

      Shop.eventually(() -> sale.hold("added"));
      assertThat(Crowd.send(own.gateways(), 16, 500, i -> sale.purchase("m" + i * 10)))
          .allMatch(Answer::ok);
      own.startGateway().api().send(sale.purchase("outsider")).expect("403 not_eligible");
      sale.assertAgreement();
    }
  }

  private static String members(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> "m" + i + "\n").collect(Collectors.joining());
  }
}
