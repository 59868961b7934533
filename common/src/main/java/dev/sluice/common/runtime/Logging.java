package dev.sluice.common.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.util.List;
import java.util.Locale;
import org.slf4j.LoggerFactory;

/**
 * Sends logs to standard error. Logback finds this class by itself, and until {@link #apply} is
 * called only Sluice's warnings and the libraries' errors are shown.
 */
public final class Logging extends ContextAwareBase implements Configurator {
  private static final List<String> LEVELS = List.of("debug", "info", "warn", "error", "off");

  @Override
  public ExecutionStatus configure(LoggerContext context) {
    set(context, Level.WARN, false);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  /** Follows {@code SLUICE_LOG_FORMAT} and {@code SLUICE_LOG_LEVEL}. */
  public static void apply(Settings settings, String defaultLevel) {
    String level = choice(settings, "SLUICE_LOG_LEVEL", LEVELS, defaultLevel);
    String format = choice(settings, "SLUICE_LOG_FORMAT", List.of("text", "json"), "text");
    set(
        (LoggerContext) LoggerFactory.getILoggerFactory(),
        Level.toLevel(level),
        format.equals("json"));
  }

  private static String choice(
      Settings settings, String name, List<String> choices, String otherwise) {
    String value = settings.optional(name).orElse(otherwise).toLowerCase(Locale.ROOT);
    if (!choices.contains(value)) {
      throw new SettingError(name, "must be one of " + String.join(", ", choices));
    }
    return value;
  }

  private static void set(LoggerContext context, Level level, boolean json) {
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setLayout(new LogLine(json));
    encoder.setCharset(UTF_8);
    ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
    appender.setContext(context);
    appender.setTarget("System.err");
    appender.setEncoder(encoder);
    appender.start();
    Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
    root.detachAndStopAllAppenders();
    root.addAppender(appender);
    // The clients warn at each attempt to reconnect, which Sluice reports once. At their own debug
    // level they print what they send, passwords included, so they never go below info.
    root.setLevel(
        switch (level.toInt()) {
          case Level.DEBUG_INT -> Level.INFO;
          case Level.OFF_INT -> Level.OFF;
          default -> Level.ERROR;
        });
    context.getLogger("dev.sluice").setLevel(level);
  }
}
