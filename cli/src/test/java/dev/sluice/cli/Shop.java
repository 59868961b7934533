package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.admin.Admin;
import dev.sluice.common.queue.KafkaSettings;
import dev.sluice.common.runtime.Keys;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Role;
import dev.sluice.common.runtime.Settings;
import dev.sluice.gateway.Gateway;
import dev.sluice.local.SharedStack;
import dev.sluice.reconciler.Audit;
import dev.sluice.reconciler.AuditReport;
import dev.sluice.reconciler.Migration;
import dev.sluice.reconciler.Reconciler;
import dev.sluice.reconciler.Stores;
import dev.sluice.worker.Worker;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.awaitility.core.ThrowingRunnable;
import org.jdbi.v3.core.Jdbi;

/**
 * A whole Sluice in the test's JVM, in a namespace of its own on real stores.
 *
 * <pre>
 * try (Shop shop = Shop.start()) {
 *   ShopSale sale = shop.sale(10, "hold_seconds: 60");
 *   sale.confirm(sale.hold("ann")).expect("200 confirmed");
 * }
 * </pre>
 *
 * <p>A test that needs only a sale of its own extends {@link SharedShop} instead.
 */
public final class Shop implements AutoCloseable {
  public static final String SERVICE_KEY = Keys.generate();
  public static final String ADMIN_KEY = Keys.generate();
  public static final String VIEWER_KEY = Keys.generate();
  public static final String JWT_SECRET = Keys.generate();

  /** Generous, because it bounds only the time that a broken test takes to fail. */
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  private final Map<String, String> environment = new HashMap<>();
  private final List<Node> nodes = new CopyOnWriteArrayList<>();
  private final AtomicInteger sales = new AtomicInteger();
  private Stores stores;
  private RedisClient redisClient;
  private RedisCommands<String, String> redis;
  private TopicReader events;

  private Shop(Map<String, String> settings) {
    environment.put("SLUICE_NAMESPACE", "t" + Keys.generate().substring(0, 12));
    environment.put("SLUICE_KAFKA_PARTITIONS", "2");
    environment.put("SLUICE_SERVICE_KEY", SERVICE_KEY);
    environment.put("SLUICE_ADMIN_KEY", ADMIN_KEY);
    environment.put("SLUICE_VIEWER_KEY", VIEWER_KEY);
    environment.put("SLUICE_JWT_SECRET", JWT_SECRET);
    environment.put("SLUICE_GATEWAY_LISTEN", "127.0.0.1:0");
    environment.put("SLUICE_ADMIN_LISTEN", "127.0.0.1:0");
    environment.put("SLUICE_OPS_LISTEN", "127.0.0.1:0");
    environment.put("SLUICE_WARM_UP_SECONDS", "0");
    environment.putAll(settings);
    for (String store :
        List.of("SLUICE_REDIS_URL", "SLUICE_KAFKA_BOOTSTRAP", "SLUICE_DATABASE_URL")) {
      environment.computeIfAbsent(store, name -> SharedStack.get().environment().get(name));
    }
  }

  /** One of each role on the shared stack, all ready. */
  public static Shop start() {
    return start(Map.of());
  }

  /** The same with more settings, which may name other stores. An empty value unsets one. */
  public static Shop start(Map<String, String> settings) {
    Shop shop = migrated(settings);
    try {
      return shop.startAll();
    } catch (RuntimeException | AssertionError e) {
      shop.close();
      throw e;
    }
  }

  /** A namespace that is ready for roles, with none running. */
  public static Shop migrated(Map<String, String> settings) {
    Shop shop = new Shop(settings);
    Migration.run(shop.settings());
    return shop;
  }

  /** Repeats the assertions until they hold. */
  public static void eventually(ThrowingRunnable assertions) {
    await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(25))
        .atMost(PATIENCE)
        .untilAsserted(assertions);
  }

  /** Waits until the clock, which the stores on this machine share, has passed the time. */
  public static void awaitClock(Instant time) {
    eventually(() -> assertThat(Instant.now()).isAfter(time));
  }

  /** Starts one more of each role, and waits until they are ready. */
  public Shop startAll() {
    List<Node> started =
        List.of(worker(Map.of()), reconciler(Map.of()), admin(Map.of()), gateway(Map.of()));
    started.forEach(Node::awaitReady);
    return this;
  }

  public Node startGateway() {
    return startGateway(Map.of());
  }

  /** Starts one more gateway, with settings for it alone, and waits until it is ready. */
  public Node startGateway(Map<String, String> settings) {
    return gateway(settings).awaitReady();
  }

  public Node startWorker() {
    return startWorker(Map.of());
  }

  public Node startWorker(Map<String, String> settings) {
    return worker(settings).awaitReady();
  }

  public Node startReconciler() {
    return startReconciler(Map.of());
  }

  public Node startReconciler(Map<String, String> settings) {
    return reconciler(settings).awaitReady();
  }

  public Node startAdmin() {
    return startAdmin(Map.of());
  }

  public Node startAdmin(Map<String, String> settings) {
    return admin(settings).awaitReady();
  }

  /** The running roles of a kind, such as {@code Worker.class}, oldest first. */
  public List<Node> running(Class<? extends Role> kind) {
    return nodes.stream().filter(node -> node.running() && kind.isInstance(node.role())).toList();
  }

  /** Stops the roles of a kind, or all of them for {@code Role.class}. */
  public void stop(Class<? extends Role> kind) {
    running(kind).stream()
        .map(node -> CompletableFuture.runAsync(node::close, work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  /** A metric, without its prefix, summed over every role that has run here. */
  public double metric(String name) {
    return nodes.stream().mapToDouble(node -> node.metric(name)).sum();
  }

  /** The oldest running gateway, with the service key. */
  public Api gateway() {
    return gateways().get(0);
  }

  public List<Api> gateways() {
    return running(Gateway.class).stream().map(Node::api).toList();
  }

  /** The oldest running admin, with the admin key. */
  public Api admin() {
    return running(Admin.class).get(0).api();
  }

  /** A new, open sale of the one item {@link ShopSale#SKU}. */
  public ShopSale sale(int stock) {
    return sale(stock, "");
  }

  /** The same, with more fields of the sale's body as loose JSON: "hold_seconds: 1, lanes: 4". */
  public ShopSale sale(int stock, String fields) {
    return sale("items: [{sku: '" + ShopSale.SKU + "', stock: " + stock + "}], " + fields);
  }

  /** A new sale with these fields, {@code items} among them. By default it starts now. */
  public ShopSale sale(String fields) {
    ShopSale sale = unmadeSale();
    sale.put(fields).expect("201");
    return sale;
  }

  /** A sale with an id that nothing has used, which has not been created. */
  public ShopSale unmadeSale() {
    return saleNamed("sale-" + sales.incrementAndGet());
  }

  /** The sale with this id, whether or not it exists. */
  public ShopSale saleNamed(String id) {
    return new ShopSale(this, id, this::gateway);
  }

  public String namespace() {
    return environment.get("SLUICE_NAMESPACE");
  }

  /** The settings as environment variables, for a child process. */
  public Map<String, String> environment() {
    return Map.copyOf(environment);
  }

  public Settings settings() {
    return settings(Map.of());
  }

  public KafkaSettings kafka() {
    return new KafkaSettings(settings());
  }

  public synchronized Stores stores() {
    if (stores == null) {
      stores = new Stores(settings(), new Metrics(), "test");
    }
    return stores;
  }

  /** The ledger's database, with the namespace's schema in use. */
  public Jdbi jdbi() {
    return stores().database().jdbi();
  }

  /** The one number that a query gives. Parameters are question marks. */
  public long number(String sql, Object... parameters) {
    return jdbi().withHandle(db -> db.select(sql, parameters).mapTo(Long.class).one());
  }

  /** Runs a statement, and returns how many rows it changed. */
  public int execute(String sql, Object... parameters) {
    return jdbi().withHandle(db -> db.execute(sql, parameters));
  }

  /** A plain connection to the Redis node of the settings. It follows no Cluster redirect. */
  public synchronized RedisCommands<String, String> redis() {
    if (redis == null) {
      redisClient = RedisClient.create(environment.get("SLUICE_REDIS_URL"));
      redis = redisClient.connect().sync();
    }
    return redis;
  }

  /** Deletes this namespace's keys at one stroke: a flush that spares other tests. */
  public void emptyRedis() {
    List<String> keys = redis().keys(namespace() + ":*");
    assertThat(redis().del(keys.toArray(String[]::new))).isPositive();
  }

  /** Audits one sale, or all for null. */
  public AuditReport audit(String sale, boolean dryRun) {
    return new Audit(stores()).run(sale, dryRun, "test");
  }

  /** All that is in the events topic now, repeats included. */
  public List<Event> events() {
    return eventReader().all().stream().map(Event::of).toList();
  }

  @Override
  public void close() {
    stop(Role.class);
    synchronized (this) {
      if (events != null) {
        events.close();
      }
      if (stores != null) {
        stores.close();
      }
      if (redisClient != null) {
        redisClient.shutdown(Duration.ZERO, Duration.ofSeconds(2));
      }
    }
  }

  private synchronized TopicReader eventReader() {
    if (events == null) {
      events = new TopicReader(kafka(), kafka().events());
    }
    return events;
  }

  private Settings settings(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(environment);
    all.putAll(more);
    return new Settings(all);
  }

  private Node gateway(Map<String, String> settings) {
    return add(settings, Gateway::new, gateway -> new Api(gateway.port(), SERVICE_KEY));
  }

  private Node admin(Map<String, String> settings) {
    return add(settings, Admin::new, admin -> new Api(admin.port(), ADMIN_KEY));
  }

  private Node worker(Map<String, String> settings) {
    return add(settings, Worker::new, worker -> null);
  }

  private Node reconciler(Map<String, String> settings) {
    return add(settings, Reconciler::new, reconciler -> null);
  }

  private <R extends Role> Node add(
      Map<String, String> settings, BiFunction<Settings, Metrics, R> start, Function<R, Api> api) {
    Metrics metrics = new Metrics();
    R role = start.apply(settings(settings), metrics);
    Node node = new Node(role, metrics, api.apply(role));
    nodes.add(node);
    return node;
  }
}
