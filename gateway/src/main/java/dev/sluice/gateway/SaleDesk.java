package dev.sluice.gateway;

import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Sale;
import dev.sluice.reserver.Totals;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What one event loop keeps for one sale. */
final class SaleDesk {
  final EventLoop loop;
  final Sale sale;
  final SharedRead<StockView> stock;

  private final List<LaneDesk> lanes;
  private final String reservations;
  private boolean used = true;

  SaleDesk(EventLoop loop, Sale sale) {
    this.loop = loop;
    this.sale = sale;
    reservations = "/v1/sales/" + sale.id() + "/reservations/";
    stock = new SharedRead<>(loop, this::readStock);
    lanes = sale.lanes().stream().map(lane -> new LaneDesk(this, lane)).toList();
  }

  LaneDesk laneOf(long buyer) {
    used = true;
    return lanes.get(sale.laneOf(buyer).number());
  }

  String location(ReservationId id) {
    return reservations + id;
  }

  void page(Exchange exchange, boolean service) {
    used = true;
    stock.get(
        exchange,
        view -> exchange.send(view.map(found -> found.page(service)).orElse(Replies.NO_GATE)));
  }

  boolean idleSinceLastAsked() {
    boolean idle = !used;
    used = false;
    return idle;
  }

  private CompletableFuture<StockView> readStock() {
    loop.services.meters().gateCalls.inc(lanes.size());
    List<CompletableFuture<Totals>> asked = lanes.stream().map(lane -> lane.gate.totals()).toList();
    return CompletableFuture.allOf(asked.toArray(CompletableFuture[]::new))
        .thenApply(
            all -> new StockView(sale, asked.stream().map(CompletableFuture::join).toList()));
  }
}
