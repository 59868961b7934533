package dev.sluice.admin;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Ids;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Names;
import dev.sluice.common.model.Problem;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.ReservationJson;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Status;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Reply;
import dev.sluice.ledger.Reservations;
import dev.sluice.ledger.StoredSale;
import dev.sluice.reconciler.Stores;
import dev.sluice.reserver.GateScans;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lists, exports and refunds reservations. */
final class ReservationCalls {
  private static final int EXPORT_PAGE = 5_000;

  private final Stores stores;
  private final Reservations reservations;

  ReservationCalls(Stores stores) {
    this.stores = stores;
    reservations = new Reservations(stores.database());
  }

  @Nullable Reply list(Call call) {
    call.takes("status", "buyer", "after", "limit");
    StoredSale stored = stores.sales().get(call.saleId());
    Sale sale = stored.sale();
    Reservations.Filter filter =
        new Reservations.Filter(
            call.parameter("status").map(Status::ofWire).orElse(null),
            call.parameter("buyer")
                .map(buyer -> new Ids().buyer(sale, Names.check("buyer", buyer)))
                .orElse(null));
    ReservationId after = call.parameter("after").map(ReservationCalls::cursor).orElse(null);
    int limit = call.limit();
    if (requireNonNullElse(call.header("Accept"), "")
        .toLowerCase(Locale.ROOT)
        .contains("text/csv")) {
      Export export = new Export(sale, call.response());
      List<Reservation> page = page(stored, filter, after, EXPORT_PAGE);
      for (;
          page.size() == EXPORT_PAGE;
          page = page(stored, filter, page.get(EXPORT_PAGE - 1).id(), EXPORT_PAGE)) {
        export.write(page);
      }
      export.finish(page);
      return null;
    }
    List<Reservation> page = page(stored, filter, after, limit + 1);
    ObjectNode json = Json.object();
    json.set(
        "reservations",
        new ReservationJson().array(sale, page.subList(0, Math.min(limit, page.size()))));
    return Reply.json(
        200, json.put("next", page.size() > limit ? page.get(limit - 1).id().toString() : null));
  }

  /** Goes straight to the ledger, so it needs no gate and works on an archived sale. */
  Reply refund(Call call) {
    boolean restock = call.fields(List.of("restock")).flag("restock");
    StoredSale stored = stores.sales().get(call.saleId());
    ReservationId id = call.reservationId();
    long lane = stored.sale().laneOf(id.buyer()).id();
    Reservation found = reservations.find(lane, List.of(id)).get(id);
    if (found == null && !stored.archived()) {
      found =
          Async.join(stores.redis().gate(lane).read(null, List.of(id), List.of()))
              .records()
              .get(id);
    }
    if (found == null) {
      throw Problem.unknownReservation();
    }
    stores.deliver(
        stores
            .ledger()
            .decide(lane, Command.of(Command.Kind.refund(restock), found.claim(), call.actor())));
    Reservation now = requireNonNull(reservations.find(lane, List.of(id)).get(id));
    JsonNode json = new ReservationJson().node(stored.sale(), now);
    return now.status() == Status.REFUNDED
        ? Reply.json(200, json)
        : Reply.of(now.conflict(), Json.object().set("reservation", json));
  }

  private List<Reservation> page(
      StoredSale stored, Reservations.Filter filter, @Nullable ReservationId after, int limit) {
    if (filter.status() != Status.QUEUED) {
      return reservations.page(stored.sale(), filter, after, limit);
    }
    return stored.archived() ? List.of() : queued(stored.sale(), filter.buyer(), after, limit);
  }

  /** The ledger has not seen these, so they come from the gates. */
  private List<Reservation> queued(
      Sale sale, @Nullable Long buyer, @Nullable ReservationId after, int limit) {
    Comparator<ReservationId> order =
        Comparator.comparingLong(ReservationId::buyer).thenComparingLong(ReservationId::key);
    NavigableMap<ReservationId, Reservation> first = new TreeMap<>(order);
    for (long lane : sale.laneIds()) {
      GateScans.each(
          stores.redis().gate(lane).scans()::pending,
          page -> {
            for (GateScans.Pending pending : page.found()) {
              ReservationId id = pending.claim().id();
              if ((buyer == null || buyer == id.buyer())
                  && (after == null || order.compare(id, after) > 0)) {
                first.put(id, Reservation.queued(pending.claim()));
              }
              if (first.size() > limit) {
                first.pollLastEntry();
              }
            }
          });
    }
    return List.copyOf(first.values());
  }

  private static ReservationId cursor(String text) {
    try {
      return ReservationId.parse(text);
    } catch (Problem e) {
      throw Call.badCursor();
    }
  }
}
