package dev.sluice.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.Main;
import dev.sluice.cli.Shop;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.model.Json;
import dev.sluice.common.runtime.Logging;
import dev.sluice.common.runtime.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** What one command line did, in this JVM or in a process of its own. */
record Run(int status, String out, String err) {
  static Run sluice(Map<String, String> environment, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = Main.run(new Settings(environment), new Terminal(out, err, false), args);
    // A command sets the log level of the whole JVM.
    Logging.apply(new Settings(Map.of()), "warn");
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Runs words that are separated by single spaces against the shop. */
  static Run sluice(Shop shop, String line) {
    return sluice(environment(shop), line.split(" "));
  }

  static Map<String, String> environment(Shop shop) {
    Map<String, String> environment = new HashMap<>(shop.environment());
    environment.put("SLUICE_ADMIN_URL", shop.admin().url());
    return environment;
  }

  static Run process(ProcessBuilder command) throws IOException, InterruptedException {
    Process process = command.start();
    process.getOutputStream().close();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, err);
  }

  Run exits(int expected) {
    assertThat(status).as("%s%s", out, err).isEqualTo(expected);
    return this;
  }

  /** The output of a command that must have succeeded. */
  String text() {
    return exits(0).out;
  }

  JsonNode json() {
    return Json.read(text().getBytes(UTF_8));
  }

  /** Fails unless the command gave this status and one line that has all of these. */
  void fails(int expected, String... words) {
    assertThat(exits(expected).err).hasLineCount(1).startsWith("sluice: ").contains(words);
  }
}
