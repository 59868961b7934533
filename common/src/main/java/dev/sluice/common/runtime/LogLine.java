package dev.sluice.common.runtime;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.sluice.common.model.Json;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Collectors;

/** One log event as text or JSON. No text in a message can start a line of its own. */
final class LogLine extends LayoutBase<ILoggingEvent> {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final CharMatcher CONTROL = CharMatcher.javaIsoControl();

  private final boolean json;

  LogLine(boolean json) {
    this.json = json;
  }

  @Override
  public String doLayout(ILoggingEvent event) {
    String time = TIME.format(event.getInstant());
    String logger = event.getLoggerName();
    String message = String.valueOf(event.getFormattedMessage());
    IThrowableProxy failure = event.getThrowableProxy();
    String trace = failure == null ? "" : ThrowableProxyUtil.asString(failure);
    if (json) {
      ObjectNode line =
          Json.object()
              .put("time", time)
              .put("level", event.getLevel().toString())
              .put("logger", logger)
              .put("thread", event.getThreadName())
              .put("message", message);
      return (trace.isEmpty() ? line : line.put("error", trace)) + "\n";
    }
    return String.format(
        "%s %-5s %s: %s\n%s",
        time,
        event.getLevel(),
        logger.substring(logger.lastIndexOf('.') + 1),
        CONTROL.replaceFrom(message, ' '),
        trace
            .lines()
            .map(line -> "  " + CONTROL.replaceFrom(line, ' ') + "\n")
            .collect(Collectors.joining()));
  }
}
