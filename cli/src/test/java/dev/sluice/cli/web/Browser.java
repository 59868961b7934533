package dev.sluice.cli.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Api;
import dev.sluice.cli.Call;
import dev.sluice.cli.Shop;
import dev.sluice.common.model.Json;
import dev.sluice.local.ChildProcess;
import dev.sluice.local.Ports;
import dev.sluice.local.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Headless Chromium, driven through the installed chromedriver's WebDriver endpoint. Each step
 * waits until the page lets it happen.
 */
final class Browser implements AutoCloseable {
  private static final String ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
  private static final Path OUTPUT = Path.of("target", "browser");
  private static final int WIDE = 1280;
  private static final int NARROW = 375;

  private final ChildProcess process;
  private final Api driver = new Api(Ports.free(), null);
  private final String session;

  Browser() throws IOException {
    Path program =
        Programs.find("chromedriver")
            .orElseThrow(
                () -> new IllegalStateException("No chromedriver. Run: scripts/setup chromium"));
    ProcessBuilder command = new ProcessBuilder(program.toString(), "--port=" + driver.port());
    process =
        ChildProcess.start(
            "chromedriver", command, Files.createDirectories(OUTPUT).resolve("driver.log"));
    process.awaitOutput("started successfully", Duration.ofSeconds(60));
    List<String> flags =
        Lists.newArrayList(
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
            "--remote-debugging-pipe",
            "--hide-scrollbars",
            "--lang=en-US",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      flags.add("--no-sandbox");
    }
    Map<String, Object> capabilities =
        Map.of(
            "goog:chromeOptions",
            Map.of("args", flags),
            "goog:loggingPrefs",
            Map.of("browser", "SEVERE"));
    session =
        "/session/"
            + post("/session", Map.of("capabilities", Map.of("alwaysMatch", capabilities)))
                .get("sessionId")
                .asText();
    resize(WIDE, 800);
  }

  void open(String url) {
    post(session + "/url", Map.of("url", url));
  }

  /** Forgets what the page stored, and stops its polling. */
  void leave() {
    run("if (location.protocol === 'http:') sessionStorage.clear()");
    open("about:blank");
  }

  /** Clicks the button or link with this label; the one in the dialog, if that is open. */
  void click(String label) {
    String path =
        "(//dialog | //body[not(//dialog)])//*[self::button or self::a or self::option or self::summary][not(@disabled)][normalize-space()='"
            + label
            + "']";
    Shop.eventually(() -> post(find("xpath", path) + "/click", Map.of()));
  }

  void type(String selector, String text) {
    Shop.eventually(
        () -> {
          String element = find(selector);
          post(element + "/clear", Map.of());
          post(element + "/value", Map.of("text", text));
        });
  }

  void upload(String selector, Path file) {
    Shop.eventually(() -> post(find(selector) + "/value", Map.of("text", file.toString())));
  }

  /** Waits until the elements together show all of these texts. White space counts as one space. */
  void see(String selector, String... texts) {
    Shop.eventually(
        () ->
            assertThat(text(selector)).as(() -> selector + " in: " + text("body")).contains(texts));
  }

  String text(String selector) {
    String script =
        "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText).join(' ')";
    return run(script, selector).asText().replaceAll("\\s+", " ");
  }

  JsonNode run(String script, Object... arguments) {
    return post(session + "/execute/sync", Map.of("script", script, "args", arguments));
  }

  JsonNode devTools(String command, Map<String, Object> parameters) {
    return post(session + "/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
  }

  /**
   * Checks that the page fits a wide and a narrow screen, and that no text has become a script
   * element. With {@code -Dsluice.screenshots=true}, saves both pictures in target/browser.
   */
  void inspect(String name) throws IOException {
    for (int width : List.of(NARROW, WIDE)) {
      resize(width, 800);
      assertThat(run("return document.documentElement.scrollWidth").asInt())
          .as("the width of %s", name)
          .isLessThanOrEqualTo(width);
      if (Boolean.getBoolean("sluice.screenshots")) {
        String height =
            "return document.querySelector('dialog') ? 800 : document.documentElement.scrollHeight";
        resize(width, Math.min(2000, run(height).asInt()));
        Files.write(
            OUTPUT.resolve(name + "-" + width + ".png"),
            devTools("Page.captureScreenshot", Map.of()).get("data").binaryValue());
      }
    }
    assertThat(run("return document.scripts.length").asInt()).isOne();
  }

  /**
   * Uncaught errors and policy violations since the last call. An API's refusals are not among
   * them.
   */
  List<String> errors() {
    return post(session + "/se/log", Map.of("type", "browser"))
        .valueStream()
        .map(entry -> entry.get("message").asText())
        .filter(
            message -> !message.matches(".*/(v1/|sale|pay/|sign-in).* Failed to load resource.*"))
        .toList();
  }

  @Override
  public void close() {
    try (process) {
      driver.delete(session);
    }
  }

  private void resize(int width, int height) {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  private String find(String selector) {
    return find("css selector", selector);
  }

  private String find(String using, String value) {
    return session
        + "/element/"
        + post(session + "/element", Map.of("using", using, "value", value)).get(ELEMENT).asText();
  }

  private JsonNode post(String path, Map<String, ?> body) {
    Answer answer = driver.send(Call.of("POST", path).body(Json.MAPPER.valueToTree(body)));
    assertThat(answer.ok()).as("%s", answer).isTrue();
    return answer.json().get("value");
  }
}
