package dev.sluice.admin.sheet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StockSheetTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sku,stock,limit_per_buyer\nshoe,5000,2\n007,0,\n",
        "\ufeffStock list;;\r\n\r\nLimit Per Buyer;Qty;SKU ;Note\r\n2,0;5\u00a0000;shoe;a, b\r\n;0;007\r\n;;\r\n",
        "SKU, Stock (units), Limit\n\"shoe\", \"5,000\", 2.0\n007, 0\nTotal, 5000, 2\n",
        "sku\tstock\tlimit\nshoe\t5.000E+03\t２\n007\t0\t\n"
      })
  void readsASheetHoweverItWasSaved(String text) throws IOException {
    assertThat(read(text))
        .containsExactly(new StockSheet.Item("shoe", 5000, 2), new StockSheet.Item("007", 0, 0));
  }

  @Test
  void twoColumnsNeedNoHeader() throws IOException {
    assertThat(read("shoe;1.000.000\n")).containsExactly(new StockSheet.Item("shoe", 1_000_000, 0));
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          sku;stock/a;5.000           | Row 2: the stock '5.000' could have a decimal mark
          sku;stock/a;5,000           | Row 2: the stock '5,000' could have a decimal mark
          sku,stock/a,5,000           | Row 2: there are 3 cells
          sku,stock/a,1.5             | Row 2: the stock '1.5' is not a whole number
          sku,stock/a,-1              | Row 2: the stock '-1' is not a whole number
          sku,stock/a,4294967297      | from 0 to 1000000000
          sku,stock/a,1.2E+05         | may have been rounded
          sku,stock/a,                | Row 2: the stock is empty
          sku,stock/4.00638E+12,1     | Row 2: the SKU '4.00638E+12' was rewritten
          sku,stock/a,1//a,2          | Row 4: the SKU 'a' is also in row 2
          sku,stock/a,1/Total,2       | adds up to 1
          sku,stock,limit/a,1,0       | Leave the cell empty
          sku,stock,max each/a,1,1    | 'max each' may be a limit
          sku,qty,units/a,1,1         | both 'qty' and 'units' could be the stock
          sku,price/a,1               | no column is named 'stock'
          a,1,2                       | no column is named 'sku'
          sku,stock                   | no items
          """)
  void namesTheRowAndTheCause(String lines, String message) {
    assertThatThrownBy(() -> read(lines.replace('/', '\n')))
        .isInstanceOf(Problem.class)
        .hasMessageContaining(message);
  }

  @Test
  void stopsAtTheLargestSale() {
    String text =
        IntStream.rangeClosed(0, Bounds.ITEMS)
            .mapToObj(i -> "s" + i + ",1\n")
            .collect(Collectors.joining());
    assertThatThrownBy(() -> read(text)).hasMessage("Row 1001: a sale has at most 1000 items.");
  }

  private List<StockSheet.Item> read(String text) throws IOException {
    return StockSheet.read(Files.writeString(folder.resolve("stock.csv"), text));
  }
}
