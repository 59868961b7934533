package dev.sluice.cli.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sluice.cli.rehearse.Rehearsal;
import dev.sluice.cli.rehearse.Venue;
import dev.sluice.cli.rehearse.check.Evidence;
import dev.sluice.cli.rehearse.check.Guarantee;
import dev.sluice.cli.rehearse.check.Offer;
import dev.sluice.common.model.Json;
import dev.sluice.common.runtime.Keys;
import dev.sluice.common.runtime.Resources;
import dev.sluice.common.runtime.Settings;
import dev.sluice.local.Ports;
import dev.sluice.reconciler.Migration;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A deployment to do harm to: real stores, and each role in real processes. Logs go to
 * target/faults.
 */
final class Rig implements AutoCloseable {
  /** Roles are restarted all the time, and the optimising compiler would take most of the CPU. */
  static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1");

  static final int PARTITIONS = 4;

  private static final int CONNECTIONS = 128;

  private final Resources resources = new Resources();
  private final String namespace;
  private final List<String> jvmOptions;
  private final Map<String, String> environment = new HashMap<>();
  private final ListMultimap<Part, RoleProcess> roles = ArrayListMultimap.create();
  private final Servers servers;
  private final AtomicInteger sales = new AtomicInteger();
  private Venue venue;
  private boolean direct;

  /** Has no roles yet, and leaves single servers stopped. */
  Rig(Topology topology, List<String> jvmOptions) {
    this.jvmOptions = jvmOptions;
    namespace =
        topology.name().toLowerCase(Locale.ROOT)
            + "_"
            + Long.toString(System.currentTimeMillis(), 36);
    try {
      Path dir = Files.createTempDirectory("sluice-faults-");
      resources.add(() -> MoreFiles.deleteRecursively(dir, RecursiveDeleteOption.ALLOW_INSECURE));
      // PostgreSQL may run as another user, who must be able to pass through.
      Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwx--x--x"));
      servers = resources.add(new Servers(topology, dir));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    environment.putAll(servers.environment());
    environment.put("SLUICE_NAMESPACE", namespace);
    environment.put("SLUICE_SERVICE_KEY", Keys.generate());
    environment.put("SLUICE_ADMIN_KEY", Keys.generate());
    environment.put("SLUICE_KAFKA_PARTITIONS", Integer.toString(PARTITIONS));
    environment.put("SLUICE_WARM_UP_SECONDS", "0");
    environment.put("SLUICE_GATEWAY_THREADS", "1");
  }

  /** Two gateways, two workers, two reconcilers and an admin, all ready. */
  static Rig ofSevenProcesses(Topology topology) {
    return new Rig(topology, QUICK_START)
        .with(Part.ROLES)
        .with(List.of(Part.GATEWAY, Part.WORKER, Part.RECONCILER))
        .boot();
  }

  /** Keeps the roles that are added from now on off the links, which cost time. */
  Rig direct() {
    direct = true;
    return this;
  }

  Rig with(List<Part> parts) {
    parts.forEach(this::add);
    return this;
  }

  /** Puts all four roles in one process, which is quicker to start. */
  Rig withServe() {
    String admin = "127.0.0.1:" + Ports.free();
    environment.put("SLUICE_ADMIN_LISTEN", admin);
    environment.put("SLUICE_ADMIN_URL", "http://" + admin);
    roles.put(Part.GATEWAY, process("serve", "serve", Map.of()));
    return this;
  }

  /** One more process, not yet started. */
  RoleProcess add(Part role) {
    int number = roles.get(role).size() + 1;
    RoleProcess process =
        process(
            role.toString(),
            role + "-" + number,
            direct ? Map.of() : servers.detours(role, number));
    roles.put(role, process);
    if (role == Part.ADMIN) {
      environment.put("SLUICE_ADMIN_URL", process.api().toString());
    }
    return process;
  }

  /** Stops a process with SIGTERM for good, and returns its exit status. */
  int retire(RoleProcess process) {
    roles.values().remove(process);
    return process.stop();
  }

  private RoleProcess process(String role, String name, Map<String, String> detours) {
    Map<String, String> own = new HashMap<>(environment);
    own.putAll(detours);
    return resources.add(
        new RoleProcess(role, name, jvmOptions, own, Path.of("target", "faults", namespace)));
  }

  Rig boot() {
    try {
      servers.start();
      Migration.run(settings());
      processes().forEach(RoleProcess::start);
      processes().forEach(RoleProcess::awaitReady);
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  Settings settings() {
    return new Settings(environment);
  }

  String namespace() {
    return namespace;
  }

  Servers servers() {
    return servers;
  }

  List<RoleProcess> processes() {
    return List.copyOf(roles.values());
  }

  List<RoleProcess> processes(Part role) {
    return List.copyOf(roles.get(role));
  }

  /** The sum of a metric over every process. */
  long metric(String name) {
    return processes().stream().mapToLong(process -> process.metric(name)).sum();
  }

  synchronized Venue venue() {
    if (venue == null) {
      venue =
          resources.add(
              new Venue(
                  settings(),
                  processes(Part.GATEWAY).stream().map(RoleProcess::api).toList(),
                  CONNECTIONS));
    }
    return venue;
  }

  /** A new sale in which a buyer may have three units, two of one item. */
  Rehearsal sale(int items, int stock, int holdSeconds, int lanes, long seed) {
    Offer offer =
        new Offer("sale-" + sales.incrementAndGet(), items, stock, 3, 2, holdSeconds, lanes);
    return new Rehearsal(venue(), offer, seed, Duration.ofSeconds(40));
  }

  /** Runs an audit of one sale through the admin API, and returns its findings. */
  JsonNode audit(Rehearsal sale, boolean dryRun) {
    ObjectNode body = Json.object().put("sale", sale.offer().sale()).put("dry_run", dryRun);
    return venue().admin().call("POST", "/v1/reconciliations", body).required("findings");
  }

  /** Says in a line each what breaks a guarantee, or fails an audit of the settled sale. */
  List<String> violations(Rehearsal sale, Evidence evidence) {
    List<String> lines = new ArrayList<>();
    Guarantee.checkAll(evidence)
        .forEach(
            (guarantee, found) ->
                found
                    .examples()
                    .forEach(
                        example ->
                            lines.add(
                                guarantee
                                    + " ("
                                    + found.count()
                                    + " in "
                                    + sale.offer().sale()
                                    + "): "
                                    + example)));
    audit(sale, true).forEach(finding -> lines.add("the audit found " + finding));
    return lines;
  }

  @Override
  public void close() {
    resources.close();
  }
}
