package dev.sluice.gateway;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.Maps;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationJson;
import dev.sluice.common.model.Sale;
import dev.sluice.common.runtime.Reply;
import java.util.List;
import java.util.Map;

/** The answers that never vary, built once, and those that carry a reservation. */
final class Replies {
  static final Reply INTERNAL_ERROR =
      Reply.of(Code.INTERNAL_ERROR, "Sluice has a fault. Its log has the details.");
  static final Reply OVERLOADED =
      Reply.of(
          Code.UNAVAILABLE, "The gateway has all the requests that it can take. Nothing happened.");
  static final Reply NO_GATE =
      Reply.of(
          Code.UNAVAILABLE,
          "The sale's state in Redis is out of reach or being rebuilt. Nothing happened.");
  static final Reply NO_CATALOG =
      Reply.of(Code.UNAVAILABLE, "The list of sales in Redis is out of reach. Nothing happened.");
  static final Reply NO_KAFKA =
      Reply.of(Code.UNAVAILABLE, "Kafka is not taking commands. Nothing happened.");
  static final Reply STOCK_ON_ITS_WAY =
      Reply.of(
          Code.UNAVAILABLE, "The last units have not reached this buyer's lane. Nothing happened.");
  static final Reply OUTCOME_UNKNOWN =
      Reply.of(
          Code.OUTCOME_UNKNOWN, "A store did not answer in time. Send the same request again.");
  static final Reply UNKNOWN_SALE = Reply.of(Problem.unknownSale());
  static final Reply ARCHIVED = Reply.of(Code.ARCHIVED, "The sale is archived.");
  static final Reply RATE_LIMITED =
      Reply.of(Code.RATE_LIMITED, "This buyer is sending requests too fast.");

  private static final Map<Code, Reply> REFUSALS =
      Maps.uniqueIndex(
          List.of(
              Reply.of(Code.NOT_STARTED, "The sale has not started."),
              Reply.of(Code.PAUSED, "The sale is paused."),
              Reply.of(Code.ENDED, "The sale has ended."),
              Reply.of(Code.NOT_ELIGIBLE, "This buyer is not on the sale's allow list."),
              Reply.of(Code.SOLD_OUT, "An item is sold out."),
              Reply.of(
                  Code.INSUFFICIENT_STOCK, "An item has fewer units left than were asked for."),
              NO_KAFKA),
          reply -> requireNonNull(reply.code()));

  private Replies() {}

  static Reply refusal(Code code) {
    return requireNonNull(REFUSALS.get(code));
  }

  static Reply limitReached(ArrayNode live) {
    return Reply.of(
        new Problem(Code.LIMIT_REACHED, "This purchase would take the buyer past a limit."),
        Json.object().set("reservations", live));
  }

  /** The 409 for a reservation whose status rules the call out. */
  static Reply conflict(ReservationJson json, Sale sale, Reservation reservation) {
    return Reply.of(
        reservation.conflict(), Json.object().set("reservation", json.node(sale, reservation)));
  }
}
