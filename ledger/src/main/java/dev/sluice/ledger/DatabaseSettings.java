package dev.sluice.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.common.runtime.SettingError;
import dev.sluice.common.runtime.Settings;
import java.net.URL;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** Where PostgreSQL is. */
final class DatabaseSettings {
  private static final String NAME = "SLUICE_DATABASE_URL";
  private static final String FORM = "postgres://user:password@host:port/database or a JDBC URL";
  private static final Pattern URL =
      Pattern.compile("postgres(?:ql)?://(?:([^:@/]*)(?::(.*))?@)?([^@/?]+)/?([^@]*)");

  private final Properties properties = new Properties();
  private final String namespace;
  private final String url;

  DatabaseSettings(Settings settings) {
    namespace = settings.namespace();
    url = jdbcUrl(settings.required(NAME, FORM));
    // The driver would log a bad URL, password and all.
    java.util.logging.Logger.getLogger("org.postgresql").setLevel(java.util.logging.Level.OFF);
    if (Driver.parseURL(url, null) == null) {
      throw new SettingError(NAME, "must be " + FORM);
    }
    properties.setProperty("ApplicationName", application());
    properties.setProperty("connectTimeout", "3");
    properties.setProperty("loginTimeout", "5");
    properties.setProperty("socketTimeout", "10");
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("logServerErrorDetail", "false");
  }

  String namespace() {
    return namespace;
  }

  String application() {
    return "sluice:" + namespace;
  }

  String url() {
    return url;
  }

  Properties properties() {
    Properties copy = new Properties();
    copy.putAll(properties);
    return copy;
  }

  /** A connection outside the pool. */
  Connection connect() throws SQLException {
    return requireNonNull(new Driver().connect(url, properties));
  }

  private String jdbcUrl(String given) {
    if (given.startsWith("jdbc:postgresql:")) {
      return given;
    }
    Matcher parts = URL.matcher(given);
    if (!parts.matches()) {
      throw new SettingError(NAME, "must be " + FORM);
    }
    credential("user", parts.group(1));
    credential("password", parts.group(2));
    return "jdbc:postgresql://" + parts.group(3) + "/" + parts.group(4);
  }

  private void credential(String property, @Nullable String encoded) {
    try {
      if (encoded != null) {
        properties.setProperty(property, URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8));
      }
    } catch (IllegalArgumentException e) {
      throw new SettingError(NAME, "has a % in its " + property + "; write it as %25");
    }
  }
}
