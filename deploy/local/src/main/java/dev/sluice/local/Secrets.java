package dev.sluice.local;

import java.security.SecureRandom;
import java.util.HexFormat;

/** Generated passwords and ids, safe in a URL, a config file and a command line. */
final class Secrets {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Secrets() {}

  static String generate() {
    byte[] bytes = new byte[16];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
