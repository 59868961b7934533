package dev.sluice.cli.faults;

import dev.sluice.cli.rehearse.Rehearsal;
import dev.sluice.cli.rehearse.check.Offer;
import dev.sluice.cli.sale.AdminClient;
import dev.sluice.common.model.Json;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Settings;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Restocks and cuts a sale's first item all along, repeating each call until it is answered. */
final class Operator implements AutoCloseable {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final List<Integer> made = new CopyOnWriteArrayList<>();
  private final Settings settings;
  private final String sale;
  private final SplittableRandom random;
  private final CompletableFuture<Void> work;
  private volatile boolean stopping;

  Operator(Rig rig, Rehearsal sale, SplittableRandom random) {
    this.settings = rig.settings();
    this.sale = sale.offer().sale();
    this.random = random;
    work =
        CompletableFuture.runAsync(
            this::run, job -> Async.threads("operator").newThread(job).start());
  }

  private void run() {
    for (int key = 0; !stopping; key++) {
      int delta = random.nextInt(1, 6) * (random.nextBoolean() ? 1 : -1);
      HttpRequest request =
          HttpRequest.newBuilder(
                  URI.create(
                      settings.required("SLUICE_ADMIN_URL", "")
                          + AdminClient.path(sale)
                          + "/stock"))
              .header("Authorization", "Bearer " + settings.required("SLUICE_ADMIN_KEY", ""))
              .header("Idempotency-Key", "change-" + key)
              .POST(
                  HttpRequest.BodyPublishers.ofByteArray(
                      Json.bytes(Json.object().put("sku", Offer.sku(0)).put("delta", delta))))
              .build();
      int status;
      do {
        status =
            Async.join(
                http.sendAsync(request, HttpResponse.BodyHandlers.discarding())
                    .handle((response, failure) -> failure == null ? response.statusCode() : 503));
        Async.sleep(Duration.ofMillis(400));
      } while (status == 503 && !work.isCancelled());
      if (status == 200) {
        made.add(delta);
      } else if (status != 409 || delta > 0) {
        throw new IllegalStateException("A stock change of " + delta + " was answered " + status);
      }
    }
  }

  /** Waits for the change in hand, and returns all that were made. */
  List<Integer> finish() {
    stopping = true;
    Async.join(work.orTimeout(90, TimeUnit.SECONDS));
    return made;
  }

  @Override
  public void close() {
    stopping = true;
    work.cancel(false);
  }
}
