package dev.sluice.common.runtime;

import static java.util.Objects.requireNonNullElse;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bearer keys of one setting. Each has a name, which goes into the journal. */
public final class Keys {
  private static final String BEARER = "Bearer ";
  private static final int MIN_LENGTH = 16;
  private static final Pattern KEY = Pattern.compile("(?:([\\w.@-]{1,64}):)?([!-~]+)");

  private final String[] names;
  private final char[][] keys;

  private Keys(String setting, List<String> entries, String defaultName) {
    names = new String[entries.size()];
    keys = new char[entries.size()][];
    for (int i = 0; i < names.length; i++) {
      Matcher entry = KEY.matcher(entries.get(i));
      if (!entry.matches() || entry.group(2).length() < MIN_LENGTH) {
        throw new SettingError(
            setting,
            "must list keys of at least 16 ASCII characters without spaces, each as key or name:key");
      }
      names[i] = requireNonNullElse(entry.group(1), defaultName);
      keys[i] = entry.group(2).toCharArray();
    }
  }

  public static Keys optional(Settings settings, String setting, String defaultName) {
    return new Keys(setting, settings.list(setting), defaultName);
  }

  public static Keys required(Settings settings, String setting, String defaultName) {
    Keys keys = optional(settings, setting, defaultName);
    if (keys.names.length == 0) {
      throw new SettingError(setting, "is not set; make a key with: openssl rand -hex 24");
    }
    return keys;
  }

  /** A key that nobody can guess. */
  public static String generate() {
    byte[] random = new byte[24];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  /** The token of an {@code Authorization} header, if it has the Bearer scheme. */
  public static @Nullable String bearer(@Nullable String header) {
    return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? header.substring(BEARER.length()).strip()
        : null;
  }

  /** The first key, for commands that call an API. */
  public String first() {
    return new String(keys[0]);
  }

  /** The name of the key that equals the token. The time taken depends on no key's content. */
  public @Nullable String nameOf(@Nullable String token) {
    if (token == null || token.isEmpty()) {
      return null;
    }
    String name = null;
    for (int k = 0; k < keys.length; k++) {
      char[] key = keys[k];
      int difference = key.length ^ token.length();
      for (int i = 0; i < key.length; i++) {
        difference |= key[i] ^ token.charAt(Math.min(i, token.length() - 1));
      }
      if (difference == 0) {
        name = names[k];
      }
    }
    return name;
  }
}
