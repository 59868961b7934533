package dev.sluice.reserver;

import dev.sluice.common.model.Head;
import org.jspecify.annotations.Nullable;

/**
 * A gate's condition.
 *
 * @param head null if the gate has none that Sluice wrote
 * @param now the gate's clock
 * @param openedAt when it was last opened after a rebuild, or 0
 * @param claims how many claims are pending
 * @param cause the error that broke it, if one did
 */
public record Inspection(
    State state,
    String epoch,
    @Nullable Head head,
    long now,
    long openedAt,
    long claims,
    boolean withholding,
    String cause) {

  /** A rebuild that has shown no sign of life for three seconds leaves its gate {@code CLOSED}. */
  public enum State {
    OPEN,
    BUILDING,
    CLOSED
  }

  public boolean open() {
    return state == State.OPEN;
  }
}
