package dev.sluice.common.runtime;

import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Environment variables. {@code NAME_FILE} gives the value of {@code NAME} from a file. */
public final class Settings {
  private static final Pattern NAMESPACE = Pattern.compile("[a-z][a-z0-9_-]{0,39}");

  private final Map<String, String> environment;

  public Settings(Map<String, String> environment) {
    this.environment = Map.copyOf(environment);
  }

  /** These settings, with some of them replaced. An empty value unsets one. */
  public Settings with(Map<String, String> changes) {
    Map<String, String> changed = new HashMap<>(environment);
    changes.keySet().forEach(name -> changed.remove(name + "_FILE"));
    changed.putAll(changes);
    return new Settings(changed);
  }

  public Optional<String> optional(String name) {
    String value = environment.getOrDefault(name, "").strip();
    String file = environment.getOrDefault(name + "_FILE", "").strip();
    if (file.isEmpty()) {
      return value.isEmpty() ? Optional.empty() : Optional.of(value);
    }
    if (!value.isEmpty()) {
      throw new SettingError(name, "and " + name + "_FILE are both set; keep one");
    }
    try {
      return Optional.of(Files.readString(Path.of(file)).strip()).filter(text -> !text.isEmpty());
    } catch (IOException e) {
      throw new SettingError(name + "_FILE", "names a file that cannot be read: " + file);
    }
  }

  public String required(String name, String example) {
    return optional(name).orElseThrow(() -> new SettingError(name, "is not set; it is " + example));
  }

  public int integer(String name, int min, int max, int otherwise) {
    Integer value = Ints.tryParse(optional(name).orElse(Integer.toString(otherwise)));
    if (value == null || value < min || value > max) {
      throw new SettingError(name, "must be a whole number from " + min + " to " + max);
    }
    return value;
  }

  public Duration seconds(String name, int min, int otherwise) {
    return Duration.ofSeconds(integer(name, min, Integer.MAX_VALUE, otherwise));
  }

  public List<String> list(String name) {
    return Splitter.onPattern("[,\n]")
        .trimResults()
        .omitEmptyStrings()
        .splitToList(optional(name).orElse(""));
  }

  /** A {@code host:port} to listen on, by default on loopback. */
  public Address address(String name, int defaultPort) {
    try {
      HostAndPort given = HostAndPort.fromString(optional(name).orElse("127.0.0.1:" + defaultPort));
      Preconditions.checkArgument(given.hasPort() && !given.getHost().isEmpty());
      return new Address(name, given.getHost(), given.getPort());
    } catch (IllegalArgumentException e) {
      throw new SettingError(name, "must be host:port, such as 0.0.0.0:" + defaultPort);
    }
  }

  public String namespace() {
    String namespace = optional("SLUICE_NAMESPACE").orElse("sluice");
    if (!NAMESPACE.matcher(namespace).matches()) {
      throw new SettingError(
          "SLUICE_NAMESPACE", "must be a letter and then up to 39 of a-z, 0-9, '_' and '-'");
    }
    return namespace;
  }

  /** Where to listen, and the setting that says so. */
  public record Address(String setting, String host, int port) {}
}
