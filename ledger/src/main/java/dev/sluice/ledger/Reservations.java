package dev.sluice.ledger;

import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Status;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks reservations up for operators. */
public final class Reservations {
  private final Database database;

  /**
   * Which reservations are wanted.
   *
   * @param buyer a buyer's hash
   */
  public record Filter(@Nullable Status status, @Nullable Long buyer) {}

  public Reservations(Database database) {
    this.database = database;
  }

  public Map<ReservationId, Reservation> find(long lane, Collection<ReservationId> ids) {
    return database.read(handle -> ReservationRows.find(handle, lane, ids));
  }

  /** The reservations that follow an id, in the order of the primary key. */
  public List<Reservation> page(
      Sale sale, Filter filter, @Nullable ReservationId after, int limit) {
    Status status = filter.status();
    Long buyer = filter.buyer();
    Map<String, Object> values = new HashMap<>(Map.of("limit", limit));
    StringBuilder where = new StringBuilder("where lane between :first and :last");
    values.put("first", sale.key());
    values.put("last", sale.key() + sale.lanes().size() - 1);
    if (after != null) {
      // A lower bound of its own beside the row comparison would be where the scan starts.
      where =
          new StringBuilder(
              "where (lane, buyer_hash, key_hash) > (:first, :a, :b) and lane <= :last");
      values.putAll(
          Map.of("first", sale.laneOf(after.buyer()).id(), "a", after.buyer(), "b", after.key()));
    }
    if (buyer != null) {
      where.append(" and lane = :lane and buyer_hash = :buyer");
      values.putAll(Map.of("lane", sale.laneOf(buyer).id(), "buyer", buyer));
    }
    if (status != null) {
      where.append(" and status = :status");
      values.put("status", status.wire());
    }
    String rest = where + " order by lane, buyer_hash, key_hash limit :limit";
    return database.transaction(
        handle -> {
          Database.patient(handle);
          handle.execute("set local enable_sort = off");
          return ReservationRows.select(handle, rest)
              .bindMap(values)
              .map((row, context) -> ReservationRows.read(row))
              .list();
        });
  }
}
