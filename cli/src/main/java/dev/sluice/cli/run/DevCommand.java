package dev.sluice.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import dev.sluice.cli.sale.AdminClient;
import dev.sluice.cli.shop.SampleShop;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.model.Json;
import dev.sluice.common.runtime.Keys;
import dev.sluice.common.runtime.Logging;
import dev.sluice.common.runtime.Resources;
import dev.sluice.common.runtime.Settings;
import dev.sluice.local.LocalStack;
import dev.sluice.local.Ports;
import dev.sluice.local.Programs;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** All of Sluice on one machine, with something to buy. */
@Command(
    name = "dev",
    description = "Run Redis, Kafka, PostgreSQL, every role and a sample sale on this machine.",
    footer = {
      "",
      "Listens on 127.0.0.1: 8080 (buyers), 8081 (operators), 8082 (shop) and 9090 (ops), or on a",
      "free port where one of those is taken. Ctrl-C stops everything; data and keys are kept."
    })
public final class DevCommand implements Runnable {
  private static final String WARM_UP = "SLUICE_WARM_UP_SECONDS";
  private static final String SALE = "sample";
  private static final String SALE_JSON =
      """
      {"starts_at": "now", "limit_per_buyer": 2, "show_stock": true,
       "items": [{"sku": "sneaker", "stock": 1000}, {"sku": "cap", "stock": 50},
                 {"sku": "signed-print", "stock": 3, "limit_per_buyer": 1}]}
      """;

  private final Settings settings;
  private final Terminal terminal;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where to keep data (default: .sluice).")
  private Path data = Path.of(".sluice");

  public DevCommand(Settings settings, Terminal terminal) {
    this.settings = settings;
    this.terminal = terminal;
  }

  @Override
  public void run() {
    Logging.apply(settings, "warn");
    Settings local = settings.with(defaults());
    Programs.installMissing();
    try (StopSignal stop = new StopSignal();
        Resources started = new Resources()) {
      terminal.note("Starting Redis, Kafka and PostgreSQL in " + data);
      LocalStack stack = LocalStack.start(data);
      terminal.note("Starting Sluice");
      LocalDeployment sluice = started.add(new LocalDeployment(stack, local));
      createSampleSale(new AdminClient(sluice.settings()));
      SampleShop shop =
          started.add(
              new SampleShop(
                  Ports.preferring(8082),
                  sluice.gateway(),
                  SALE,
                  sluice.serviceKey(),
                  sluice.jwtSecret()));
      writeEnvironment(sluice);
      welcome(sluice, shop.port()).lines().forEach(terminal::line);
      stop.await();
      terminal.note("Stopping");
    }
  }

  private Map<String, String> defaults() {
    Map<String, String> chosen = new HashMap<>();
    chosen.put(WARM_UP, settings.optional(WARM_UP).orElse("0"));
    Map.of("SLUICE_GATEWAY_LISTEN", 8080, "SLUICE_ADMIN_LISTEN", 8081, "SLUICE_OPS_LISTEN", 9090)
        .forEach(
            (name, usual) -> {
              Settings.Address address = settings.address(name, Ports.preferring(usual));
              chosen.put(name, HostAndPort.fromParts(address.host(), address.port()).toString());
            });
    return chosen;
  }

  private static void createSampleSale(AdminClient admin) {
    try {
      admin.get(AdminClient.path(SALE));
    } catch (Failure e) {
      if (e.status() != Failure.REFUSED) {
        throw e;
      }
      admin.call("PUT", AdminClient.path(SALE), Json.read(SALE_JSON.getBytes(UTF_8)));
    }
  }

  private void writeEnvironment(LocalDeployment sluice) {
    LocalKeys.writePrivately(
        data.resolve("env"),
        sluice.environment().entrySet().stream()
            .map(setting -> "export " + setting.getKey() + "=" + quoted(setting.getValue()))
            .toList());
  }

  private String welcome(LocalDeployment sluice, int shopPort) {
    // A new buyer at each start, since the last one's hold may have expired.
    String buyer = "buyer-" + Keys.generate().substring(0, 6);
    String purchase =
        String.join(
            " ",
            "curl " + sluice.gateway() + "/v1/sales/" + SALE + "/reservations",
            "-H 'Authorization: Bearer " + sluice.serviceKey() + "'",
            "-H 'Idempotency-Key: order-1' -H 'Prefer: wait=5'",
            "-H 'Content-Type: application/json'",
            "-d '{\"buyer\": \"" + buyer + "\", \"items\": [{\"sku\": \"sneaker\"}]}'");
    return """

        Sluice is ready.

          Sample shop   http://127.0.0.1:%d
          Console       %s
          Buyers' API   %s
          Metrics       %s/metrics
          Admin key     %s
          Service key   %s

        Buy a unit:

          %s

        Point the other commands at this deployment, in another terminal:

          . %s

        Ctrl-C stops everything. The data and keys are kept.
        """
        .formatted(
            shopPort,
            sluice.admin(),
            sluice.gateway(),
            sluice.ops(),
            sluice.adminKey(),
            sluice.serviceKey(),
            purchase,
            quoted(data.toAbsolutePath().normalize().resolve("env").toString()));
  }

  /** One word for a POSIX shell. */
  private static String quoted(String text) {
    return text.matches("[\\w./:@-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
