package dev.sluice.common.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.LoggingEvent;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.common.model.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class LogLineTest {
  private static LoggingEvent event(String text, Throwable failure) {
    Logger logger = (Logger) LoggerFactory.getLogger("dev.sluice.Example");
    return new LoggingEvent("", logger, Level.WARN, "Saw {}", failure, new Object[] {text});
  }

  @Test
  void textInAMessageCannotForgeALine() {
    assertThat(new LogLine(false).doLayout(event("a\nERROR \u001b[2J", null)))
        .matches("\\S+Z WARN  Example: Saw a ERROR  \\[2J\n");
  }

  @Test
  void jsonKeepsAFailureOnTheSameLine() {
    String line = new LogLine(true).doLayout(event("a\nb", new IllegalStateException("why")));
    JsonNode json = Json.read(line.getBytes(UTF_8));
    assertThat(line).hasLineCount(1);
    assertThat(json.path("message").asText()).isEqualTo("Saw a\nb");
    assertThat(json.path("error").asText()).contains("IllegalStateException: why");
  }

  @Test
  void librariesAreQuietWithNoConfiguration() {
    assertThat(LoggerFactory.getLogger("org.apache.kafka.clients").isWarnEnabled()).isFalse();
    assertThat(LoggerFactory.getLogger("dev.sluice.Example").isWarnEnabled()).isTrue();
  }

  @Test
  void anUnknownFormatIsNamed() {
    Settings settings = new Settings(Map.of("SLUICE_LOG_FORMAT", "xml"));
    assertThatThrownBy(() -> Logging.apply(settings, "info"))
        .hasMessage("SLUICE_LOG_FORMAT must be one of text, json");
  }
}
