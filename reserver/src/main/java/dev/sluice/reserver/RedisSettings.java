package dev.sluice.reserver;

import dev.sluice.common.runtime.SettingError;
import dev.sluice.common.runtime.Settings;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.io.File;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Where Redis is, and how to trust it. */
record RedisSettings(RedisURI uri, SslOptions ssl, String namespace) {
  static final Duration TIMEOUT = Duration.ofSeconds(2);

  private static final String URL = "SLUICE_REDIS_URL";
  private static final String CA = "SLUICE_REDIS_CA";
  private static final String FORM =
      "a URL such as redis://host:6379, rediss://:password@host or redis-sentinel://a,b,c#primary";

  static RedisSettings read(Settings settings) {
    RedisURI uri;
    try {
      uri = RedisURI.create(settings.required(URL, FORM));
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new SettingError(URL, "must be " + FORM);
    }
    // Lettuce takes a mistyped password for part of the host's name, which would then be logged.
    if (uri.getSentinels().isEmpty() && (uri.getHost() == null || uri.getHost().contains("@"))) {
      throw new SettingError(URL, "must be " + FORM + ", with the password percent-encoded");
    }
    uri.setTimeout(TIMEOUT);
    Optional<String> password = settings.optional("SLUICE_REDIS_SENTINEL_PASSWORD");
    for (RedisURI sentinel : uri.getSentinels()) {
      sentinel.setTimeout(TIMEOUT.dividedBy(2));
      password.ifPresent(sentinel::setAuthentication);
    }
    SslOptions.Builder ssl = SslOptions.builder().handshakeTimeout(TIMEOUT);
    settings.optional(CA).map(Path::of).ifPresent(file -> ssl.trustManager(readable(file)));
    return new RedisSettings(uri, ssl.build(), settings.namespace());
  }

  private static File readable(Path file) {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new SettingError(CA, "must name a readable PEM file");
    }
    return file.toFile();
  }
}
