package dev.sluice.cli.sale;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Names;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The rules that {@code create} and {@code edit} share. The admin API judges their values. */
final class RuleOptions {
  private static final Pattern ITEM = Pattern.compile("(.+)=(\\d{1,18})");

  @Option(
      names = "--starts-at",
      paramLabel = "TIME",
      description = "`now`, or a time with an offset: 2027-03-01T20:00:00+08:00.")
  private @Nullable String startsAt;

  @Option(
      names = "--ends-at",
      paramLabel = "TIME",
      description = "`never`, `now`, or a time with an offset.")
  private @Nullable String endsAt;

  @Option(
      names = "--limit-per-buyer",
      paramLabel = "N",
      description = "Units that one buyer may have, over all items.")
  private @Nullable Integer limit;

  @Option(
      names = "--hold-seconds",
      paramLabel = "N",
      description = "Time to pay. With 0 a purchase is confirmed at once.")
  private @Nullable Integer hold;

  @Option(
      names = "--max-hold-seconds",
      paramLabel = "N",
      description = "The longest that a hold may last when extended.")
  private @Nullable Integer maxHold;

  @Option(
      names = "--show-stock",
      negatable = true,
      description = "Whether buyers see how many units are left.")
  private @Nullable Boolean showStock;

  @Option(
      names = "--allow-list",
      negatable = true,
      description = "Whether only listed buyers may buy.")
  private @Nullable Boolean allowList;

  /** The fields of the options that were given. */
  ObjectNode json() {
    ObjectNode json =
        Json.object()
            .put("starts_at", startsAt)
            .put("ends_at", endsAt)
            .put("limit_per_buyer", limit)
            .put("hold_seconds", hold)
            .put("max_hold_seconds", maxHold)
            .put("show_stock", showStock)
            .put("allow_list", allowList);
    json.removeNulls();
    return "never".equalsIgnoreCase(endsAt) ? json.putNull("ends_at") : json;
  }

  /** An item from {@code SKU=N}. The SKU may hold equals signs of its own. */
  static ObjectNode item(String option, String text, String field) {
    Matcher item = ITEM.matcher(text);
    if (!item.matches()) {
      throw Failure.cannotRun(
          option + " takes SKU=N, such as shoe-42=5, not " + Names.quote(text) + ".");
    }
    return Json.object().put("sku", item.group(1)).put(field, Long.parseLong(item.group(2)));
  }
}
