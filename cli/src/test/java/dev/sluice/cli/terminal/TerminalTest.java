package dev.sluice.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.common.model.Json;
import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;

class TerminalTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final Terminal terminal = new Terminal(out, err, false);

  @Test
  void escapeSequencesAndReorderingMarksAreSpelledOut() {
    terminal.line("a\u001b[2J\u009b\u202eb\né");
    assertThat(out.toString(UTF_8)).isEqualTo("a\\u001b[2J\\u009b\\u202eb\\u" + "000aé\n");
  }

  @Test
  void jsonKeepsItsMeaning() {
    JsonNode json = Json.object().put("sku", "\u202e\u009b\n" + Character.toString(0xe0041));
    terminal.json(json);
    assertThat(out.toString(UTF_8)).matches("[ -~\n]*");
    assertThat(Json.read(out.toByteArray())).isEqualTo(json);
  }

  @Test
  void columnsLineUpAroundWideCharactersAndNumbers() {
    terminal.table(new Table("SKU", "STOCK").row("球鞋", 5).row("a", 1_000_000));
    assertThat(out.toString(UTF_8).lines())
        .containsExactly("SKU       STOCK", "球鞋          5", "a     1,000,000");
  }

  @Test
  void progressIsDrawnOnlyOnATerminal() {
    terminal.progress("Working", 10).close();
    assertThat(err.size()).isZero();
    new Terminal(out, err, true).progress("Working", 10).close();
    assertThat(err.toString(UTF_8)).contains("Working [---").endsWith("\r\u001b[K");
    assertThat(out.size()).isZero();
  }
}
