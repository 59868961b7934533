package dev.sluice.gateway;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Fields;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Names;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Status;
import dev.sluice.common.runtime.Http;
import dev.sluice.common.runtime.Reply;
import dev.sluice.reserver.Gate;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The calls on reservations that exist: reading them, and the four commands. */
final class ReservationCall {
  private static final long COMMAND_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Exchange exchange;
  private final Caller caller;
  private final SaleDesk desk;

  /**
   * What a command asks for.
   *
   * @param seconds of an extension
   */
  private record Order(Command.Kind kind, Status aim, @Nullable String payment, int seconds) {}

  ReservationCall(Exchange exchange, Caller caller, SaleDesk desk) {
    this.exchange = exchange;
    this.caller = caller;
    this.desk = desk;
  }

  void list() {
    String named = Http.parameter(exchange.request, "buyer");
    long buyer =
        desk.loop.ids.buyer(
            desk.sale, caller.actingFor(named == null ? null : Names.check("buyer", named)));
    desk.laneOf(buyer)
        .reads
        .add(
            exchange,
            buyer,
            null,
            reading -> {
              ArrayNode live = desk.loop.json.array(desk.sale, reading.records().liveOf(buyer));
              exchange.send(Reply.json(200, Json.object().<ObjectNode>set("reservations", live)));
            });
  }

  void show(String id) {
    long waitNanos = exchange.waitNanos();
    read(
        id,
        (found, reading) -> {
          if (found.status() == Status.QUEUED && waitNanos > 0) {
            laneOf(found)
                .waiters
                .verdict(
                    exchange, found, reading.version(), exchange.arrived + waitNanos, this::ok);
          } else {
            ok(found);
          }
        });
  }

  void change(String id, String verb, byte[] body) {
    if (!verb.equals("cancel")) {
      caller.requireService(verb);
    }
    Order order = order(verb, body);
    read(id, (found, reading) -> command(order, found, reading));
  }

  private static Order order(String verb, byte[] body) {
    return switch (verb) {
      case "confirm" ->
          new Order(
              Command.Kind.CONFIRM,
              Status.CONFIRMED,
              Fields.parse(body, List.of("payment_reference")).optionalName("payment_reference"),
              0);
      case "refund" ->
          new Order(
              Command.Kind.refund(Fields.parse(body, List.of("restock")).flag("restock")),
              Status.REFUNDED,
              null,
              0);
      case "extend" ->
          new Order(
              Command.Kind.EXTEND,
              Status.HELD,
              null,
              Fields.parse(body, List.of("seconds")).integer("seconds", 1, Bounds.HOLD_SECONDS));
      default -> {
        var unused = Fields.parse(body, List.of());
        yield new Order(Command.Kind.CANCEL, Status.CANCELLED, null, 0);
      }
    };
  }

  /** The gate shows only what the ledger has committed, so its record is the answer. */
  private void command(Order order, Reservation found, Gate.Reading reading) {
    boolean extend = order.kind() == Command.Kind.EXTEND;
    long asked = reading.now() + order.seconds() * 1000L;
    long until =
        extend
            ? Math.min(asked, found.decidedAt() + reading.terms().rules().maxHoldSeconds() * 1000L)
            : 0;
    Predicate<Reservation> settled =
        now ->
            switch (order.kind()) {
              case EXTEND -> now.status() != Status.HELD || now.expiresAt() >= until;
              case REFUND, WRITE_OFF -> !now.status().live();
              default -> now.status() != Status.QUEUED && now.status() != Status.HELD;
            };
    Consumer<Reservation> answer =
        now -> {
          if (!settled.test(now)) {
            exchange.send(Replies.OUTCOME_UNKNOWN, desk.location(now.id()));
          } else if (now.status() != order.aim()) {
            exchange.send(Replies.conflict(desk.loop.json, desk.sale, now));
          } else if (extend) {
            ObjectNode extended = (ObjectNode) Json.read(desk.loop.json.bytes(desk.sale, now));
            exchange.send(Reply.json(200, extended.put("capped", now.expiresAt() < asked)));
          } else {
            ok(now);
          }
        };
    if (settled.test(found)) {
      answer.accept(found);
    } else if (!desk.loop.services.sender().available()) {
      exchange.send(Replies.NO_KAFKA);
    } else {
      LaneDesk lane = laneOf(found);
      // The gate will show the outcome even if Kafka's acknowledgement is lost.
      lane.sends.add(
          new Command(order.kind(), found.claim(), caller.actor(), until, order.payment()),
          true,
          acknowledged -> {});
      lane.waiters.outcome(
          exchange, found, reading.version(), exchange.arrived + COMMAND_NANOS, settled, answer);
    }
  }

  private void read(String text, BiConsumer<Reservation, Gate.Reading> next) {
    ReservationId id = ReservationId.parse(text);
    String owner = caller.buyer();
    desk.laneOf(id.buyer())
        .reads
        .add(
            exchange,
            id.buyer(),
            id,
            reading -> {
              Reservation found = reading.records().get(id);
              if (found == null || (owner != null && !owner.equals(found.claim().buyer()))) {
                throw Problem.unknownReservation();
              }
              next.accept(found, reading);
            });
  }

  private LaneDesk laneOf(Reservation reservation) {
    return desk.laneOf(reservation.id().buyer());
  }

  private void ok(Reservation reservation) {
    exchange.send(Reply.json(200, desk.loop.json.bytes(desk.sale, reservation)));
  }
}
