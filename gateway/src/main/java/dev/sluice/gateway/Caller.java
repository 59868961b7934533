package dev.sluice.gateway;

import dev.sluice.common.model.Code;
import dev.sluice.common.model.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a request.
 *
 * @param actor the name for the journal
 * @param buyer the token's subject, or null for the service key, which acts for any buyer
 */
record Caller(String actor, @Nullable String buyer) {
  boolean service() {
    return buyer == null;
  }

  /** The buyer whom a request is about, given the one that it names. */
  String actingFor(@Nullable String named) {
    if (buyer == null) {
      if (named == null) {
        throw Problem.invalid("buyer is required with the service key.");
      }
      return named;
    }
    if (named != null && !named.equals(buyer)) {
      throw new Problem(Code.FORBIDDEN, "A buyer's token acts for that buyer alone.");
    }
    return buyer;
  }

  void requireService(String action) {
    if (!service()) {
      throw new Problem(Code.FORBIDDEN, "Only the service key may " + action + ".");
    }
  }
}
