package dev.sluice.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.sluice.admin.sheet.Cells;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Line;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationJson;
import dev.sluice.common.model.Sale;
import dev.sluice.common.runtime.Async;
import io.vertx.core.http.HttpServerResponse;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Streams reservations as CSV, a row for each line, no faster than the client reads. */
final class Export {
  private static final List<String> HEADER =
      List.of(
          "id",
          "sale",
          "buyer",
          "sku",
          "quantity",
          "status",
          "reason",
          "reference",
          "payment_reference",
          "queued_at",
          "decided_at",
          "expires_at",
          "confirmed_at",
          "ended_at");

  private final Sale sale;
  private final HttpServerResponse response;
  private final ReservationJson times = new ReservationJson();
  private final StringBuilder text = new StringBuilder();
  private CompletableFuture<?> written = completedFuture(true);

  Export(Sale sale, HttpServerResponse response) {
    this.sale = sale;
    this.response = response;
  }

  /** Returns while the page is on its way, so that the next can be read meanwhile. */
  void write(List<Reservation> page) {
    if (!response.isChunked()) {
      response.setChunked(true).putHeader("Content-Type", "text/csv; charset=utf-8");
      response.putHeader("Content-Disposition", "attachment; filename=\"" + sale.id() + ".csv\"");
      // Without the byte-order mark, Excel takes the file for the system's own encoding.
      Cells.row(text.append('\uFEFF'), HEADER);
    }
    page.forEach(this::rows);
    Async.join(written);
    written =
        response
            .write(text.toString())
            .toCompletionStage()
            .toCompletableFuture()
            .orTimeout(60, TimeUnit.SECONDS);
    text.setLength(0);
  }

  void finish(List<Reservation> lastPage) {
    write(lastPage);
    Async.join(written);
    response.end();
  }

  private void rows(Reservation reservation) {
    Claim claim = reservation.claim();
    Code reason = reservation.reason();
    for (Line line : claim.lines()) {
      Cells.row(
          text,
          Arrays.asList(
              claim.id().toString(),
              sale.id(),
              claim.buyer(),
              sale.skus().get(line.item()),
              Integer.toString(line.quantity()),
              reservation.status().wire(),
              reason == null ? null : reason.wire(),
              claim.reference(),
              reservation.paymentReference(),
              time(claim.queuedAt()),
              time(reservation.decidedAt()),
              time(reservation.expiresAt()),
              time(reservation.confirmedAt()),
              time(reservation.endedAt())));
    }
  }

  private @Nullable String time(long epochMillis) {
    return epochMillis == 0 ? null : times.time(epochMillis);
  }
}
