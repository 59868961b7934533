package dev.sluice.common.model;

import java.util.List;

/**
 * What an operator can change about a sale. Times are epoch milliseconds.
 *
 * @param endsAt 0 for a sale with no end
 * @param listId the allow list that was uploaded last, or 0 for none
 * @param itemLimits each item's limit per buyer, or 0 for none
 */
public record Rules(
    long startsAt,
    long endsAt,
    boolean paused,
    boolean allowList,
    long listId,
    int limit,
    List<Integer> itemLimits,
    int holdSeconds,
    int maxHoldSeconds,
    boolean showStock) {

  public Rules withPaused(boolean value) {
    return with(value, allowList, listId);
  }

  /** These rules with an allow list that is turned on. */
  public Rules withList(long id) {
    return with(paused, true, id);
  }

  private Rules with(boolean pause, boolean listed, long list) {
    return new Rules(
        startsAt,
        endsAt,
        pause,
        listed,
        list,
        limit,
        itemLimits,
        holdSeconds,
        maxHoldSeconds,
        showStock);
  }

  /** Throws a problem if two of the rules contradict each other. */
  public void check() {
    if (endsAt != 0 && endsAt <= startsAt) {
      throw Problem.invalid("ends_at must be later than starts_at.");
    }
    if (maxHoldSeconds < holdSeconds) {
      throw Problem.invalid("max_hold_seconds must be at least hold_seconds.");
    }
  }

  public boolean ended(long now) {
    return endsAt != 0 && now >= endsAt;
  }

  /** The sale's {@code state}, in the same precedence as a purchase's refusals. */
  public String state(long now, boolean anyStock) {
    if (now < startsAt) {
      return "scheduled";
    }
    if (paused) {
      return "paused";
    }
    if (ended(now)) {
      return "ended";
    }
    return anyStock ? "open" : "sold_out";
  }
}
