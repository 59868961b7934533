package dev.sluice.admin.sheet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CellsTest {
  @Test
  void leavesOrdinaryValuesAlone() {
    assertThat(line("u-17", "0", "5000", null, "", "2027-03-01T12:00:00Z"))
        .isEqualTo("u-17,0,5000,,,2027-03-01T12:00:00Z\r\n");
  }

  @Test
  void guardsWhatASpreadsheetWouldRunOrRewrite() {
    assertThat(line("=1+1", "+49", "-a", "@b", "007", "1234567890123456", "1E5", "3-4", "'x"))
        .isEqualTo("'=1+1,'+49,'-a,'@b,'007,'1234567890123456,'1E5,'3-4,''x\r\n");
  }

  @Test
  void quotesSeparators() {
    assertThat(line("a,b", "a;b", "=\"x\"")).isEqualTo("\"a,b\",\"a;b\",\"'=\"\"x\"\"\"\r\n");
  }

  @Test
  void anExportReadsBackAsAnAllowList(@TempDir Path folder) throws IOException {
    List<String> buyers =
        List.of("=1+1", "007", "'x", "a,\"b\"", "1234567890123456", "1.0", "1E+5");
    StringBuilder text = new StringBuilder(line("id", "buyer"));
    buyers.forEach(buyer -> text.append(line("r", buyer)));
    List<String> read = new ArrayList<>();
    BuyerList.read(Files.writeString(folder.resolve("export.csv"), text), null, read::add);
    assertThat(read).isEqualTo(buyers);
  }

  private static String line(String... cells) {
    StringBuilder out = new StringBuilder();
    Cells.row(out, Arrays.asList(cells));
    return out.toString();
  }
}
