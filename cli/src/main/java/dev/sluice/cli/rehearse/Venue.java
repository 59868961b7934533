package dev.sluice.cli.rehearse;

import dev.sluice.cli.rehearse.check.Offer;
import dev.sluice.cli.rehearse.crowd.Crowd;
import dev.sluice.cli.rehearse.crowd.Gateways;
import dev.sluice.cli.sale.AdminClient;
import dev.sluice.common.runtime.Http;
import dev.sluice.common.runtime.Keys;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Resources;
import dev.sluice.common.runtime.Settings;
import dev.sluice.reconciler.Stores;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.net.URI;
import java.util.List;

/** A deployment from the outside: its two APIs, and its stores to read the books from. */
public final class Venue implements AutoCloseable {
  private final Resources resources = new Resources();
  private final AdminClient admin;
  private final Stores stores;
  private final String namespace;
  private final Context loop;
  private final Gateways gateways;

  /**
   * Takes the keys, the admin's URL and the stores from the settings.
   *
   * @param connections to each gateway, in each of the crowd's two pools
   */
  public Venue(Settings settings, List<URI> gatewayUrls, int connections) {
    try {
      admin = new AdminClient(settings);
      String key = Keys.required(settings, "SLUICE_SERVICE_KEY", "service").first();
      namespace = settings.namespace();
      stores = resources.add(new Stores(settings, new Metrics(), "rehearse"));
      Vertx vertx = Http.vertx(1);
      resources.onClose(() -> vertx.close().await());
      loop = vertx.getOrCreateContext();
      gateways = new Gateways(vertx, gatewayUrls, key, connections);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public AdminClient admin() {
    return admin;
  }

  public Stores stores() {
    return stores;
  }

  public Gateways gateways() {
    return gateways;
  }

  String namespace() {
    return namespace;
  }

  Crowd crowd(Offer offer, long seed) {
    return new Crowd(loop, gateways, offer, seed);
  }

  @Override
  public void close() {
    resources.close();
  }
}
