package dev.sluice.cli.cases;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.sluice.cli.Call;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Damages well-formed input, the same way for the same seed. */
final class Mutator {
  private static final List<String> VALUES =
      List.of(
          "null",
          "true",
          "0",
          "-1",
          "1.5",
          "1e400",
          "-0",
          "2147483647",
          "-2147483648",
          "2147483648",
          "9223372036854775808",
          "9".repeat(1200),
          "\"\"",
          "\" \"",
          "\"\\u0000\"",
          "\"\\ud800\"",
          "\"%s{0}\"",
          "\"';--\"",
          "\"now\"",
          "\"0000-01-01T00:00:00Z\"",
          "\"+999999999-12-31T23:59:59Z\"",
          "\"" + "x".repeat(200) + "\"",
          "[]",
          "{}",
          "[null]",
          "[[]]",
          "[{}]",
          "{\"\":1}",
          "[".repeat(100) + "]".repeat(100));
  private static final List<String> TEXTS =
      List.of(
          "",
          "\"",
          "\"\"",
          "\"\\",
          "%",
          "%00",
          "%ff",
          "%zz",
          "..",
          "/",
          "-1",
          "0",
          "9".repeat(30),
          "wait",
          "wait=",
          "wait=-1",
          "wait=1e9",
          "wait=" + "9".repeat(30),
          "Bearer",
          "Bearer ..",
          "Bearer e30.e30.",
          "Bearer bnVsbA.bnVsbA.AA",
          "*/*;q=x",
          "\u00ff\u00fe",
          "\0",
          "x".repeat(300),
          "x".repeat(20_000));
  private static final List<String> HEADERS =
      List.of(
          "Authorization",
          "Idempotency-Key",
          "Prefer",
          "Content-Type",
          "Accept",
          "Origin",
          "Content-Encoding");
  private static final List<String> PARAMETERS =
      List.of("buyer", "status", "after", "limit", "state", "q", "order", "column", "dry_run");
  private static final Pattern JSON_VALUE = Pattern.compile("(?<=:)(\"[^\"]*\"|[\\w-]+|\\[.*])");

  private final Random random;

  Mutator(long seed) {
    random = new Random(seed);
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  Call damage(Call call) {
    return switch (random.nextInt(call.body().length == 0 ? 3 : 9)) {
      case 0 -> call.with(any(HEADERS), any(TEXTS));
      case 1 -> at(call, call.path() + "?" + any(PARAMETERS) + "=" + any(TEXTS));
      case 2 -> {
        String[] segments = call.path().split("/");
        segments[1 + random.nextInt(segments.length - 1)] = any(TEXTS);
        yield at(call, String.join("/", segments));
      }
      case 3, 4 -> call.body("application/json", damage(call.body(), 0));
      default ->
          call.body("application/json", swapValue(new String(call.body(), UTF_8)).getBytes(UTF_8));
    };
  }

  /** A changed copy of the bytes, whose first {@code kept} stay as they are. */
  byte[] damage(byte[] bytes, int kept) {
    int at = kept + random.nextInt(bytes.length - kept);
    byte[] noise = new byte[1 + random.nextInt(12)];
    random.nextBytes(noise);
    byte[] copy = bytes.clone();
    switch (random.nextInt(5)) {
      case 0 -> copy = Arrays.copyOf(bytes, at);
      case 1 ->
          copy =
              Bytes.concat(
                  Arrays.copyOf(bytes, at), noise, Arrays.copyOfRange(bytes, at, bytes.length));
      case 2 -> copy[at] = (byte) (bytes[at] == 0 ? 0xff : 0);
      default -> copy[at] ^= (byte) (1 << random.nextInt(8));
    }
    return copy;
  }

  private String swapValue(String json) {
    Matcher value = JSON_VALUE.matcher(json);
    if (!value.find(random.nextInt(json.length())) && !value.find(0)) {
      return any(VALUES);
    }
    return json.substring(0, value.start()) + any(VALUES) + json.substring(value.end());
  }

  private static Call at(Call call, String path) {
    return new Call(call.method(), path, call.headers(), call.body());
  }
}
