package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Call;
import dev.sluice.cli.ConcurrentTest;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.SharedShop;
import dev.sluice.cli.ShopSale;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;

class ListingTest extends SharedShop {
  @ConcurrentTest
  void pagesAndTheExportHoldEveryReservationOnceOverAllLanes() throws IOException {
    ShopSale sale = shop.sale(5000, "lanes: 3");
    List<String> ids =
        Crowd.send(List.of(shop.gateway()), 50, 1100, i -> sale.purchase("b" + i).waiting(30))
            .stream()
            .map(answer -> answer.expect("201 held").id())
            .toList();
    ids.subList(0, 9).forEach(id -> sale.confirm(id).expect("200 confirmed"));
    String list = sale.path() + "/reservations?";

    assertThat(ids(list + "limit=1000", "reservations", 1000))
        .hasSameSizeAs(ids)
        .hasSameElementsAs(ids);
    assertThat(ids(list + "status=confirmed&limit=2", "reservations", 2))
        .containsExactlyInAnyOrderElementsOf(ids.subList(0, 9));
    assertThat(ids(list + "buyer=b17", "reservations", 1)).containsExactly(ids.get(17));
    assertThat(ids(list + "buyer=b17&status=confirmed", "reservations", 1)).isEmpty();
    assertThat(export(list).stream().map(row -> row.get("id")))
        .hasSameSizeAs(ids)
        .hasSameElementsAs(ids);
    assertThat(export(list + "status=confirmed")).hasSize(9);
    for (String bad : List.of("limit=1001", "limit=0", "limit=x", "status=sold", "after=%27")) {
      shop.admin().get(list + bad).expect("400 invalid_request").naming(bad.split("=")[0]);
    }
  }

  @ConcurrentTest
  void aReservationIsListedWithTheTimeOfEachTransition() {
    ShopSale sale = shop.sale(1);
    String id = sale.confirm(sale.hold("ann")).id();

    Answer refunded = shop.admin().post(sale.path(id) + "/refund", "{restock: true}");

    assertThat(sale.ledger().get(id)).isEqualTo(refunded.expect("200 refunded").json());
    assertThat(Stream.of("queued_at", "held_at", "confirmed_at", "refunded_at").map(refunded::time))
        .isSorted();
    sale.read(id).expect("200 refunded");
    sale.hold("bob");
  }

  @ConcurrentTest
  void anExportKeepsAwkwardTextAndShowsNoFormula() throws IOException {
    ShopSale sale = shop.sale(10);
    List<String> awkward = List.of("a,\"b\";c", "\u00e9\u4e70\\n");
    List<String> formulas = List.of("=1+1", "+1+1", "-1+1", "@SUM(1)");
    Stream.concat(awkward.stream(), formulas.stream()).forEach(sale::hold);

    List<String> buyers =
        export(sale.path() + "/reservations").stream().map(row -> row.get("buyer")).toList();

    assertThat(buyers).hasSize(6).containsAll(awkward).doesNotContainAnyElementsOf(formulas);
    formulas.forEach(formula -> assertThat(buyers).anyMatch(buyer -> buyer.contains(formula)));
  }

  @ConcurrentTest
  void salesArePagedAndFiltered() {
    List<String> ids = IntStream.range(0, 5).mapToObj(i -> "listed_" + i).toList();
    ids.forEach(id -> shop.saleNamed(id).put("items: [{sku: 'shoe', stock: 1}]").expect("201"));
    shop.saleNamed("listed-x").put("items: [{sku: 'shoe', stock: 1}]").expect("201");
    shop.saleNamed("listed_1").patch("paused: true").expect("200");
    shop.saleNamed("listed_3").hold("ann");
    String list = "/v1/sales?q=listed_&limit=2";

    assertThat(ids(list, "sales", 2)).containsExactlyInAnyOrderElementsOf(ids);
    assertThat(ids(list + "&state=paused", "sales", 2)).containsExactly("listed_1");
    assertThat(ids(list + "&state=sold_out", "sales", 2)).containsExactly("listed_3");
    assertThat(ids(list + "&state=open", "sales", 2)).hasSize(3);
    shop.admin().get(list + "&state=shut").expect("400 invalid_request").naming("state");
  }

  @ConcurrentTest
  void theJournalAccountsForEveryUnitAndCanBeFollowedFromACursor() {
    ShopSale sale = shop.sale(5);
    String id = sale.hold("ann");
    sale.restock(2).expect("200");
    Answer page = shop.admin().get(sale.path() + "/journal").expect("200");
    String follow = sale.path() + "/journal?after=" + page.field("next");
    assertThat(shop.admin().get(follow).json().get("entries")).isEmpty();

    sale.confirm(id).expect("200 confirmed");
    sale.restock(-1).expect("200");

    JsonNode later = shop.admin().get(follow).json().get("entries");
    assertThat(later.findValuesAsText("cause")).containsExactly("commands", "cut");
    assertThat(later.at("/0/changes/0/reservation")).isEqualTo(sale.read(id).json());
    JsonNode stock = Call.json("{stock: 0, available: 0, held: 0, confirmed: 0}");
    for (JsonNode entry : sale.journal()) {
      assertThat(entry.at("/stock/0/before")).as("%s", entry).isEqualTo(stock);
      stock = entry.at("/stock/0/after");
    }
    assertThat(stock).isEqualTo(sale.show().json().get("totals"));
  }

  @ConcurrentTest
  void aFollowerOfTheJournalMissesNoChangeWhileSeveralLanesSell() {
    ShopSale sale = shop.sale(5000, "lanes: 4");
    CompletableFuture<List<Answer>> buying =
        CompletableFuture.supplyAsync(
            () ->
                Crowd.send(
                    List.of(shop.gateway()), 10, 400, i -> sale.purchase("b" + i).waiting(30)));
    List<String> seen = new ArrayList<>();
    String after = "";

    for (boolean last = false; !last; ) {
      boolean done = buying.isDone();
      Answer page = shop.admin().get(sale.path() + "/journal?limit=7" + after).expect("200");
      page.json().findValues("reservation").forEach(each -> seen.add(each.get("id").asText()));
      after = "&after=" + page.field("next");
      last = done && !page.json().get("more").asBoolean();
    }

    assertThat(seen).hasSize(400).hasSameElementsAs(Lists.transform(buying.join(), Answer::id));
  }

  /** Follows the cursors, which go in the URL as they are. */
  private static List<String> ids(String query, String field, int pageSize) {
    List<String> ids = new ArrayList<>();
    for (String after = ""; after != null; ) {
      JsonNode page = shop.admin().get(query + after).expect("200").json();
      assertThat(page.get(field)).hasSizeLessThanOrEqualTo(pageSize);
      page.get(field).forEach(each -> ids.add(each.get("id").asText()));
      after = page.get("next").isNull() ? null : "&after=" + page.get("next").asText();
    }
    return ids;
  }

  private static List<CSVRecord> export(String query) throws IOException {
    Answer csv = shop.admin().send(Call.get(query).with("Accept", "text/csv")).expect("200");
    assertThat(csv.header("Content-Type")).startsWith("text/csv");
    String text = CharMatcher.is('\ufeff').trimLeadingFrom(csv.text());
    return CSVFormat.RFC4180.builder().setHeader().get().parse(new StringReader(text)).getRecords();
  }
}
