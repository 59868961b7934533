package dev.sluice.reserver;

import dev.sluice.common.model.Code;
import org.jspecify.annotations.Nullable;

/** What a gate says to one claim. */
public enum Verdict {
  QUEUED('q', null),
  /** The gate has a record with this id already. */
  REPLAY('r', null),
  /** It would pass, but a lease has a few more milliseconds to run. */
  WAIT('w', null),
  /** It would pass, but the gateway asked for no new claims. */
  NOT_ADMITTED('u', Code.UNAVAILABLE),
  NOT_STARTED('n', Code.NOT_STARTED),
  PAUSED('p', Code.PAUSED),
  ENDED('e', Code.ENDED),
  NOT_ELIGIBLE('x', Code.NOT_ELIGIBLE),
  LIMIT_REACHED('l', Code.LIMIT_REACHED),
  SOLD_OUT('s', Code.SOLD_OUT),
  INSUFFICIENT_STOCK('i', Code.INSUFFICIENT_STOCK);

  private static final Verdict[] BY_LETTER = new Verdict[128];

  static {
    for (Verdict verdict : values()) {
      BY_LETTER[verdict.letter] = verdict;
    }
  }

  private final char letter;
  private final @Nullable Code refusal;

  Verdict(char letter, @Nullable Code refusal) {
    this.letter = letter;
    this.refusal = refusal;
  }

  /** The problem's code, if this is a refusal. */
  public @Nullable Code refusal() {
    return refusal;
  }

  static Verdict of(byte letter) {
    return BY_LETTER[letter];
  }
}
