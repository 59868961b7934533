package dev.sluice.reserver;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationFormat;
import dev.sluice.common.model.ReservationId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reservations that a gate has shown, by id and by buyer. */
public final class Records {
  private static final Records NONE = new Records(List.of());

  private final Map<ReservationId, Reservation> byId = new LinkedHashMap<>();
  private final Supplier<ListMultimap<Long, Reservation>> live =
      Suppliers.memoize(this::liveByBuyer);

  private Records(List<Reservation> all) {
    all.forEach(reservation -> byId.put(reservation.id(), reservation));
  }

  static Records unpack(byte[] packed) {
    return packed.length == 0 ? NONE : new Records(ReservationFormat.readAll(packed));
  }

  public @Nullable Reservation get(ReservationId id) {
    return byId.get(id);
  }

  public List<Reservation> liveOf(long buyer) {
    return live.get().get(buyer);
  }

  private ListMultimap<Long, Reservation> liveByBuyer() {
    return Multimaps.index(
        Iterables.filter(byId.values(), reservation -> reservation.status().live()),
        reservation -> reservation.id().buyer());
  }
}
