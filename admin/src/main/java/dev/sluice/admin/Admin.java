package dev.sluice.admin;

import dev.sluice.common.runtime.Http;
import dev.sluice.common.runtime.Loop;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Reply;
import dev.sluice.common.runtime.Resources;
import dev.sluice.common.runtime.Role;
import dev.sluice.common.runtime.Settings;
import dev.sluice.reconciler.Stores;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The admin role: the operators' API and console. */
public final class Admin implements Role {
  private final Resources resources = new Resources();
  private final Stores stores;
  private final Loop checking;
  private final int port;

  public Admin(Settings settings, Metrics metrics) {
    try {
      Settings.Address address = settings.address("SLUICE_ADMIN_LISTEN", 8081);
      Operators operators = new Operators(settings);
      Duration idle = settings.seconds("SLUICE_IDLE_SECONDS", 1, 60);
      stores = resources.add(new Stores(settings, metrics, "admin"));
      checking =
          resources.add(
              Loop.every(
                      "Reaching PostgreSQL",
                      Duration.ofSeconds(1),
                      stores.database()::requireSchema)
                  .start());
      Vertx vertx = Http.vertx(1);
      resources.onClose(() -> vertx.close().await());
      Server server = resources.add(new Server(address, idle, operators, routes()));
      vertx.deployVerticle(server).await();
      // Requests in hand finish before their threads are stopped.
      resources.onClose(server::finish);
      port = server.port();
    } catch (RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  public int port() {
    return port;
  }

  @Override
  public Optional<String> notReady() {
    return checking.trouble();
  }

  @Override
  public void close() {
    resources.close();
  }

  private List<Endpoint> routes() {
    SaleViews views = new SaleViews(stores);
    SaleCalls sales = new SaleCalls(stores, views);
    StockCalls stock = new StockCalls(stores, views);
    AllowListCalls lists = new AllowListCalls(stores);
    ReservationCalls reservations = new ReservationCalls(stores);
    AuditCalls audits = new AuditCalls(stores);
    String sale = "/v1/sales/:sale";
    return List.of(
        Endpoint.get("/v1/whoami", call -> Reply.json(200, call.operator().json())),
        Endpoint.get("/v1/sales", views::list),
        Endpoint.get(sale, call -> views.show(200, call.saleId())),
        Endpoint.json(HttpMethod.PUT, sale, sales::put),
        Endpoint.json(HttpMethod.PATCH, sale, sales::patch),
        Endpoint.json(HttpMethod.DELETE, sale, sales::delete),
        Endpoint.json(HttpMethod.POST, sale + "/archive", sales::archive),
        Endpoint.json(HttpMethod.POST, sale + "/stock", stock::change),
        Endpoint.file(HttpMethod.POST, "/v1/stock-sheets", StockCalls::readSheet),
        Endpoint.file(HttpMethod.PUT, sale + "/allow-list", call -> lists.upload(call, false)),
        Endpoint.file(HttpMethod.POST, sale + "/allow-list", call -> lists.upload(call, true)),
        Endpoint.get(sale + "/reservations", reservations::list),
        Endpoint.json(HttpMethod.POST, sale + "/reservations/:id/refund", reservations::refund),
        Endpoint.get(sale + "/journal", new JournalCalls(stores)::page),
        Endpoint.get("/v1/reconciliations", audits::list),
        Endpoint.json(HttpMethod.POST, "/v1/reconciliations", audits::run));
  }
}
