package dev.sluice.reserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sluice.common.runtime.Http;
import java.util.Locale;

/**
 * The Lua scripts. Each is the prelude, what else it needs, and its own file. A call gives a list
 * of answers, one for each gate.
 */
enum Script {
  CLAIM_UNITS(Kind.GROWS),
  APPLY_ENTRY(Kind.GATE, "merge"),
  READ_RECORDS(Kind.GATE),
  READ_TOTALS(Kind.GATE),
  GRANT_LEASE(Kind.GATE),
  WITHHOLD_UNITS(Kind.GATE),
  STAGE_LIST(Kind.GROWS),
  INSPECT_GATE(Kind.GATE),
  CLOSE_GATE(Kind.GROWS),
  BUILD_GATE(Kind.GROWS, "merge"),
  DROP_GATE(Kind.GATE),
  READ_CATALOG(Kind.SHARED),
  WRITE_CATALOG(Kind.SHARED),
  TAKE_DEMAND(Kind.SHARED);

  private final String source;
  private final String sha;

  private enum Kind {
    /** Works on a gate, and is refused up front when Redis is out of memory. */
    GROWS,
    /** Works on a gate, even then. */
    GATE,
    /** Works on keys that belong to no gate. */
    SHARED
  }

  @SuppressWarnings("deprecation") // Redis names a script by its SHA-1.
  Script(Kind kind, String... includes) {
    StringBuilder text =
        new StringBuilder(kind == Kind.GROWS ? "#!lua\n" : "#!lua flags=allow-oom\n");
    text.append(file("prelude"));
    for (String include : includes) {
      text.append(file(include));
    }
    text.append(file(name().toLowerCase(Locale.ROOT)));
    source =
        text.append(kind == Kind.SHARED ? "return {main()}" : "return on_each_gate(main)")
            .toString();
    sha = Hashing.sha1().hashString(source, UTF_8).toString();
  }

  String source() {
    return source;
  }

  String sha() {
    return sha;
  }

  private static String file(String name) {
    return new String(Http.resource(Script.class, name + ".lua"), UTF_8);
  }
}
