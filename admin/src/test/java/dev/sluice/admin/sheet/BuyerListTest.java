package dev.sluice.admin.sheet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Problem;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BuyerListTest {
  @TempDir Path folder;

  static Stream<String> sameList() {
    return Stream.of(
        "u-1\nzoë\n00123\n",
        "buyer\ru-1\rzoe\u0308\r00123",
        "\ufeff\"User ID\"\r\n\" u-1\u00a0\"\r\n\r\nzoë\r\n'00123\r\n",
        "\ufeffSpring guests;;\r\n;;\r\nName;Buyer;Spent\r\nLee, Ann;u-1;1,5\r\n;;\r\nZ;zoë;2\r\nC;00123;\r\n",
        "sep=;\nemail;customer_id\na@b.c;u-1\n;zoë\n;00123\n",
        "name\tbuyer\n\tu-1\nZ\tzoë\nC\t00123\n",
        "# Exported: today\nu-1,\nzoë,\n00123,\n",
        "```csv\nbuyer\nu-1\nbuyer\nzoë\n00123\n```\n");
  }

  @ParameterizedTest
  @MethodSource("sameList")
  void readsAListHoweverItWasSaved(String text) throws IOException {
    assertThat(buyers(text, null)).containsExactly("u-1", "zoë", "00123");
  }

  @Test
  void takesAColumnByNameOrNumber() throws IOException {
    String text = "id,E-mail\n7,a@b.c\n8,d@e.f\n";
    assertThat(buyers(text, "email")).containsExactly("a@b.c", "d@e.f");
    assertThat(buyers(text, "1")).containsExactly("7", "8");
    assertThat(buyers("x;7\ny;8\n", "2")).containsExactly("7", "8");
    assertThat(BuyerList.read(file(text), "2", buyer -> {}))
        .isEqualTo(new BuyerList.Summary(2, "E-mail", List.of("a@b.c", "d@e.f")));
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        Arguments.of(
            "List;\r\n;\r\nbuyer;n\r\n17;a\r\n1.23457E+15;b\r\n",
            null,
            "Row 5: the buyer '1.23457E+15' was rewritten"),
        Arguments.of("buyer\n17.0\n", null, "Row 2: the buyer '17.0' was rewritten"),
        Arguments.of("buyer\n-\n17\n", null, "Row 2: '-' stands for a missing buyer"),
        Arguments.of("buyer\n１７\n", null, "full-width digits"),
        Arguments.of("buyer\n#N/A\n", null, "Row 2: the buyer '#N/A' is a spreadsheet error"),
        Arguments.of("id,email\n7,a@b.c\n", null, "Row 1: it is not clear which column"),
        Arguments.of("u-1,u-2,u-3\n", null, "Row 1: it is not clear which column"),
        Arguments.of(
            "id,email\n7,a@b.c\n",
            "phone",
            "no column is named 'phone'. The row has 'id', 'email'"),
        Arguments.of("id,email\n7,a@b.c\n", "3", "no column 3"),
        Arguments.of("buyer\nLee, Ann\n", null, "Row 2: there are 2 cells"),
        Arguments.of("buyer,name\n,Ann\n", null, "Row 2: the buyer is empty"),
        Arguments.of("buyer\na\n\"b\nc\n", null, "Row 3: a quote"),
        Arguments.of("\"" + "a\n".repeat(600_000), null, "Row 1: it is over a million characters"),
        Arguments.of("buyer\na\0\n", null, "Row 2: the buyer has the control character U+0000"),
        Arguments.of("Kundennummer\n17\n18\n", null, "Row 1: 'Kundennummer' looks like a title"),
        Arguments.of("ann\nuser\ncy\n", null, "Row 2: 'user' could be a header"),
        Arguments.of("buyer,spent\nann,4\nTotal,4\n", null, "Row 3: it looks like a row of totals"),
        Arguments.of("PK\3\4\24\0", null, "workbook"),
        Arguments.of("buyer\n", null, "no buyers"),
        Arguments.of(" \n", null, "empty"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("refused")
  void namesTheRowAndTheCause(String text, String column, String message) {
    assertThatThrownBy(() -> buyers(text, column))
        .isInstanceOf(Problem.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ISO-8859-1", "UTF-16", "UTF-16LE"})
  void refusesOtherEncodings(String charset) throws IOException {
    Path file = Files.writeString(folder.resolve("list"), "buyer\nzoë\n", Charset.forName(charset));
    assertThatThrownBy(() -> BuyerList.read(file, null, buyer -> {}))
        .hasMessageContaining("CSV UTF-8");
  }

  @Test
  void stopsAtTheLargestList() throws IOException {
    Path file = file("u\n".repeat(Bounds.ALLOW_LIST + 1));
    assertThatThrownBy(() -> BuyerList.read(file, null, buyer -> {}))
        .hasMessage("Row 5000001: an allow list holds at most 5000000 buyers.");
  }

  @Test
  @Tag("measure")
  void writesAndReadsAMillionBuyers() throws IOException {
    long start = System.nanoTime();
    StringBuilder text = new StringBuilder("buyer,status,at\n");
    for (int i = 0; i < 1_000_000; i++) {
      Cells.row(text, List.of(i + "@example.com", "held", "2027-03-01T12:00:00Z"));
    }
    Path file = file(text.toString());
    long written = System.nanoTime();
    assertThat(BuyerList.read(file, null, buyer -> {}).buyers()).isEqualTo(1_000_000);
    System.out.printf(
        "A million rows: written in %d ms, read in %d ms%n",
        (written - start) / 1_000_000, (System.nanoTime() - written) / 1_000_000);
  }

  private List<String> buyers(String text, String column) throws IOException {
    List<String> buyers = new ArrayList<>();
    BuyerList.read(file(text), column, buyers::add);
    return buyers;
  }

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("list"), text);
  }
}
