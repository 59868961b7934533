package dev.sluice.bench;

import dev.sluice.local.ChildProcess;
import dev.sluice.local.Ports;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import tools.jackson.databind.JsonNode;

/** Sluice in a new namespace, as processes started by {@code scripts/sluice}. */
final class Sluice implements Service {
  private static final int CREATED_AT_ONCE = 8;

  /** A process, with the addresses that it was given. Its role decides which it listens on. */
  record Node(String role, ChildProcess process, Api gateway, Api admin, Api ops) {
    boolean runs(String wanted) {
      return role.equals(wanted) || role.equals("serve");
    }
  }

  final String namespace;

  private final Plan plan;
  private final Stores stores;
  private final String serviceKey = UUID.randomUUID().toString();
  private final String adminKey = UUID.randomUUID().toString();
  private final Map<String, String> environment;
  private final Deque<Node> newestFirst = new ArrayDeque<>();

  Sluice(Plan plan, Stores stores, Tokens tokens) throws Exception {
    this.plan = plan;
    this.stores = stores;
    namespace = stores.nextTurn();
    environment = new HashMap<>(stores.stack.environment());
    environment.put("SLUICE_NAMESPACE", namespace);
    environment.put("SLUICE_SERVICE_KEY", serviceKey);
    environment.put("SLUICE_ADMIN_KEY", adminKey);
    environment.put("SLUICE_JWT_SECRET", tokens.secret);
    run("migrate");
  }

  /** Starts a role and returns as soon as it says that it is ready. */
  Node start(String role) {
    Node node = launch(role);
    node.process().awaitReady(() -> node.ops().answers("/readyz"), Clock.PATIENCE);
    return node;
  }

  Node launch(String role) {
    Api gateway = new Api(Ports.free(), serviceKey);
    Api admin = new Api(Ports.free(), adminKey);
    Api ops = new Api(Ports.free(), "none");
    ProcessBuilder command = command(role);
    command.environment().put("SLUICE_GATEWAY_LISTEN", gateway.address());
    command.environment().put("SLUICE_ADMIN_LISTEN", admin.address());
    command.environment().put("SLUICE_OPS_LISTEN", ops.address());
    Node node =
        new Node(
            role,
            ChildProcess.start("sluice " + role, command, plan.log(role)),
            gateway,
            admin,
            ops);
    newestFirst.push(node);
    if (node.runs("admin")) {
      environment.put("SLUICE_ADMIN_URL", admin.url());
    }
    return node;
  }

  void stop(Node node) {
    newestFirst.remove(node);
    node.process().close();
  }

  /** Runs a command that must succeed. */
  void run(String... arguments) {
    try (ChildProcess child =
        ChildProcess.start("sluice", command(arguments), plan.log("commands"))) {
      int status = child.awaitExit(Clock.PATIENCE);
      BenchFailure.require(
          status == 0,
          "sluice %s ended with status %d:%n%s",
          String.join(" ", arguments),
          status,
          child.output());
    }
  }

  private ProcessBuilder command(String... arguments) {
    ProcessBuilder command = new ProcessBuilder(Plan.home().resolve("scripts/sluice").toString());
    command.command().addAll(List.of(arguments));
    command.environment().putAll(environment);
    if (plan.profile != null) {
      command
          .environment()
          .merge("SLUICE_JAVA_OPTS", Profiler.JVM_FLAGS, (own, flags) -> own + " " + flags);
    }
    return command;
  }

  Api admin() {
    return newest("admin").admin();
  }

  private Node newest(String role) {
    return newestFirst.stream().filter(node -> node.runs(role)).findFirst().orElseThrow();
  }

  @Override
  public Contender contender() {
    return Contender.SLUICE;
  }

  @Override
  public Api gateway() {
    return newest("gateway").gateway();
  }

  /** The newest comes first. */
  @Override
  public List<ProcessHandle> processes() {
    return newestFirst.stream().map(node -> node.process().handle()).toList();
  }

  @Override
  public Optional<Books> books() {
    return Optional.of(new Books(stores.database, namespace));
  }

  @Override
  public void open(Sales sales) throws Exception {
    open(sales.ids(), sales.rules());
  }

  void open(List<String> ids, Map<String, Object> rules) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(CREATED_AT_ONCE);
    try {
      Api admin = admin();
      List<Callable<JsonNode>> calls = new ArrayList<>();
      ids.forEach(id -> calls.add(() -> admin.call("PUT", "/v1/sales/" + id, rules)));
      for (Future<JsonNode> created : pool.invokeAll(calls)) {
        created.get();
      }
    } finally {
      pool.shutdown();
    }
  }

  void end(Sales sales) {
    admin()
        .call("PATCH", "/v1/sales/" + sales.first(), Map.of("ends_at", Instant.now().toString()));
  }

  void archive(Sales sales) {
    admin().call("POST", "/v1/sales/" + sales.first() + "/archive", "");
  }

  @Override
  public Map<String, Double> counters() throws Exception {
    Map<String, Double> metrics = new HashMap<>();
    for (Node node : newestFirst) {
      node.ops()
          .text("GET", "/metrics", "")
          .lines()
          .filter(line -> line.startsWith("sluice_"))
          .forEach(
              line -> {
                int space = line.lastIndexOf(' ');
                metrics.merge(
                    line.substring(0, space),
                    Double.valueOf(line.substring(space + 1)),
                    Double::sum);
              });
    }
    return Map.of(
        Round.SOLD_OUT, metrics.getOrDefault("sluice_requests_total{outcome=\"sold_out\"}", 0.0),
        Round.GATE_CALLS, metrics.getOrDefault("sluice_gate_calls_total", 0.0),
        Round.BATCHES, metrics.getOrDefault("sluice_worker_batch_size_count", 0.0),
        Round.RECORDS, (double) stores.records(namespace + ".commands"));
  }

  @Override
  public OptionalLong events() throws Exception {
    return OptionalLong.of(stores.records(namespace + ".events"));
  }

  /** Sluice's own audit, which also compares every record in Redis with the ledger. */
  @Override
  public void audit(Sales sales) {
    for (String id : sales.ids()) {
      JsonNode audit =
          admin().call("POST", "/v1/reconciliations", Map.of("sale", id, "dry_run", true));
      BenchFailure.require(
          audit.required("sales_checked").asInt() == 1 && audit.required("findings").isEmpty(),
          "The audit of %s is not clean: %s",
          id,
          audit);
    }
  }

  @Override
  public void close() {
    List.copyOf(newestFirst).forEach(this::stop);
  }
}
