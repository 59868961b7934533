package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Writes HS256 buyer tokens ahead of a round, so that signing takes no CPU from it. */
final class Tokens {
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();
  private static final String HEADER = encode("{\"alg\":\"HS256\",\"typ\":\"JWT\"}");

  final String secret = UUID.randomUUID().toString();

  private final Path file;
  private long buyer = 1_000_000_000;

  Tokens(Path dir) {
    file = dir.resolve("tokens");
  }

  /** A file of tokens, each for a buyer who has had none before. */
  Path write(long count) throws IOException, GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(secret.getBytes(UTF_8), mac.getAlgorithm()));
    long expiry = Instant.now().plus(Duration.ofHours(1)).getEpochSecond();
    try (Writer out = Files.newBufferedWriter(file)) {
      for (long i = 0; i < count; i++) {
        String signed =
            HEADER + "." + encode("{\"sub\":\"t-" + buyer++ + "\",\"exp\":" + expiry + "}");
        out.write(signed + "." + BASE64.encodeToString(mac.doFinal(signed.getBytes(UTF_8))) + "\n");
      }
    }
    return file;
  }

  private static String encode(String json) {
    return BASE64.encodeToString(json.getBytes(UTF_8));
  }
}
