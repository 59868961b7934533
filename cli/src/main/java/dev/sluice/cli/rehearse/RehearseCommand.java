package dev.sluice.cli.rehearse;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.cli.rehearse.check.Offer;
import dev.sluice.cli.rehearse.crowd.Crowd;
import dev.sluice.cli.rehearse.crowd.Habits;
import dev.sluice.cli.run.LocalDeployment;
import dev.sluice.cli.sale.AdminClient;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.cli.terminal.ProgressBar;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.model.Bounds;
import dev.sluice.common.runtime.Settings;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code sluice rehearse}. */
@Command(
    name = "rehearse",
    sortOptions = false,
    showDefaultValues = true,
    description = {
      "Run a flash sale and check the books against what the buyers were told.",
      "",
      "It runs on a throw-away local stack, unless --gateway names a deployment. Then it needs"
          + " SLUICE_SERVICE_KEY, SLUICE_ADMIN_KEY, SLUICE_ADMIN_URL and the three stores' settings."
          + " Its sale and events are marked as a rehearsal, and the sale is archived at the end.",
      ""
    },
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {"0:every guarantee held", "1:a guarantee was broken", "2:it could not run"})
public final class RehearseCommand implements Callable<Integer> {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Terminal terminal;
  private final Settings settings;

  @Option(
      names = "--buyers",
      paramLabel = "N",
      description = "Purchases to send. One in ten comes from a buyer who was there before.")
  private int buyers = 20_000;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Purchases a second, however slowly they are answered.")
  private int rate = 2000;

  @Option(names = "--stock", paramLabel = "N", description = "Units of each item.")
  private int stock = 1000;

  @Option(names = "--items", paramLabel = "N", description = "Items in the sale.")
  private int items = 1;

  @Option(names = "--limit", paramLabel = "N", description = "Units that one buyer may have.")
  private int limit = 1;

  @Option(names = "--lanes", paramLabel = "N", description = "Lanes of the sale.")
  private int lanes = 1;

  @Option(names = "--hold", paramLabel = "SECONDS", description = "How long a winner has to pay.")
  private int hold = 5;

  @Option(names = "--pay", paramLabel = "PERCENT", description = "Winners who pay.")
  private int pay = 70;

  @Option(
      names = "--cancel",
      paramLabel = "PERCENT",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description =
          "Winners who cancel; by default a third of those who do not pay. The rest walk away.")
  private @Nullable Integer cancel;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Fixes who asks for what, and what they then do.")
  private long seed = 1;

  @Option(
      names = "--gateway",
      paramLabel = "URL",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "A gateway of the deployment to rehearse on. Repeat it for more.")
  private List<String> gateways = new ArrayList<>();

  @Option(
      names = "--ops",
      paramLabel = "URL",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description =
          "An ops address of that deployment, to read GC figures from. Repeat it for more.")
  private List<String> ops = new ArrayList<>();

  @Option(
      names = "--connections",
      paramLabel = "N",
      description = "The most to each gateway for purchases, and again for calls that wait.")
  private int connections = 256;

  @Option(names = "--json", description = "Print the report as JSON.")
  private boolean json;

  public RehearseCommand(Settings settings, Terminal terminal) {
    this.terminal = terminal;
    this.settings = settings;
  }

  @Override
  public Integer call() {
    String sale = "rehearsal-" + Long.toString(System.currentTimeMillis(), Character.MAX_RADIX);
    Offer offer =
        new Offer(
            sale,
            within("--items", items, 1, Bounds.LINES),
            within("--stock", stock, 1, 1_000_000_000),
            within("--limit", limit, 1, Bounds.UNITS_PER_BUYER),
            limit,
            within("--hold", hold, 1, 3600),
            within("--lanes", lanes, 1, Bounds.LANES));
    within("--pay", pay, 0, 100);
    int cancelling = within("--cancel", requireNonNullElse(cancel, (100 - pay) / 3), 0, 100 - pay);
    Crowd.Flow flow =
        new Crowd.Flow(
            within("--buyers", buyers, 1, 10_000_000),
            within("--rate", rate, 1, 1_000_000),
            Integer.MAX_VALUE,
            new Habits(pay / 100.0, cancelling / 100.0, 0));
    within("--connections", connections, 1, 20_000);
    Report report;
    if (!gateways.isEmpty()) {
      report = run(settings, urls("--gateway", gateways), urls("--ops", ops), offer, flow);
    } else if (!ops.isEmpty()) {
      throw Failure.cannotRun("--ops belongs to a deployment; name its gateway with --gateway.");
    } else {
      terminal.note(
          "Starting a throw-away Redis, Kafka and PostgreSQL, and warming up. The crowd and all roles share this process.");
      try (LocalDeployment local = LocalDeployment.temporary(Map.of())) {
        report = run(local.settings(), List.of(local.gateway()), List.of(local.ops()), offer, flow);
      }
    }
    if (json) {
      terminal.json(report.json());
    } else {
      report.print(terminal);
    }
    return report.passed() ? 0 : Failure.REFUSED;
  }

  private Report run(
      Settings deployment, List<URI> gatewayUrls, List<URI> opsUrls, Offer offer, Crowd.Flow flow) {
    try (Venue venue = new Venue(deployment, gatewayUrls, connections);
        Rehearsal rehearsal = new Rehearsal(venue, offer, seed, PATIENCE)) {
      rehearsal.crowd().knock();
      Report report = new Report(offer, seed);
      Usage before = Usage.read(venue, opsUrls);
      long start = System.nanoTime();
      rehearsal.crowd().start(flow);
      try (ProgressBar bar =
          terminal.progress("Selling to " + Table.number(buyers) + " buyers", buyers)) {
        rehearsal.awaitCrowd(bar::set);
      }
      report.addCrowd(rehearsal.crowd().tally(), start);
      report.addUsage(before, Usage.read(venue, opsUrls), !opsUrls.isEmpty());
      try (ProgressBar bar =
          terminal.progress("Waiting for the last holds, and reading the books", 0)) {
        rehearsal.settle();
        bar.set(0);
        report.addVerdicts(
            rehearsal.evidence(List.of(), Set.of(), true), rehearsal.slowestVerdict());
      }
      return report;
    }
  }

  @CanIgnoreReturnValue
  private static int within(String option, int value, int min, int max) {
    if (value < min || value > max) {
      throw Failure.cannotRun(
          option + " must be from " + Table.number(min) + " to " + Table.number(max) + ".");
    }
    return value;
  }

  private static List<URI> urls(String option, List<String> urls) {
    return urls.stream().map(url -> URI.create(AdminClient.base(option, url))).toList();
  }
}
