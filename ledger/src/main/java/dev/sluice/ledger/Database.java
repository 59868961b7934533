package dev.sluice.ledger;

import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Settings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connection pool, and the ways to use it. It never waits for the server to start. */
public final class Database implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);
  private static final int SCHEMA_VERSION = 1;
  private static final int POOL_SIZE = 10;
  private static final String LOCK_NOT_AVAILABLE = "55P03";

  /**
   * Every statement is a series of index probes. A table grows from nothing to millions of rows
   * before it is first analysed, so the planner is given no other choice and keeps no old plan.
   */
  private static final String SESSION =
      """
      set search_path = "%s";
      set enable_seqscan = off; set enable_hashjoin = off; set enable_mergejoin = off;
      set jit = off; set plan_cache_mode = force_custom_plan;
      set max_parallel_workers_per_gather = 0;
      set lock_timeout = '4s'; set idle_in_transaction_session_timeout = '5s'
      """;

  private final DatabaseSettings settings;
  private final HikariDataSource pool;
  private final Jdbi jdbi;

  public Database(Settings environment, Metrics metrics, String name) {
    settings = new DatabaseSettings(environment);
    HikariConfig config = new HikariConfig();
    config.setPoolName(name);
    config.setJdbcUrl(settings.url());
    config.setDataSourceProperties(settings.properties());
    // Results in binary from the first execution on.
    config.addDataSourceProperty("prepareThreshold", "-1");
    config.setConnectionInitSql(SESSION.formatted(settings.namespace()));
    config.setInitializationFailTimeout(-1);
    config.setConnectionTimeout(3000);
    config.setValidationTimeout(500);
    config.setMinimumIdle(1);
    config.setMaximumPoolSize(POOL_SIZE);
    config.setIdleTimeout(30_000);
    pool = new HikariDataSource(config);
    jdbi = Jdbi.create(pool);
    jdbi.getConfig(StatementExceptions.class)
        .setMessageRendering(StatementExceptions.MessageRendering.NONE);
    var use = pool.getHikariPoolMXBean();
    metrics.gauge(Metrics.labelled("db_pool_active", "pool", name), use::getActiveConnections);
    metrics.gauge(Metrics.labelled("db_pool_idle", "pool", name), use::getIdleConnections);
    metrics.gauge(
        Metrics.labelled("db_pool_waiting", "pool", name), use::getThreadsAwaitingConnection);
  }

  public Jdbi jdbi() {
    return jdbi;
  }

  /** Creates or upgrades the schema. Rivals take turns. */
  public void migrate() {
    try (Connection turn = settings.connect();
        Handle handle = Jdbi.open(turn)) {
      patient(handle);
      // Flyway's own lock does not cover making the schema.
      handle.execute("select pg_advisory_lock(hashtext(?), 1)", settings.application());
      Map<String, String> properties = new HashMap<>(Maps.fromProperties(settings.properties()));
      properties.put("socketTimeout", "0");
      Flyway.configure()
          .dataSource(settings.url(), properties.get("user"), properties.get("password"))
          .jdbcProperties(properties)
          .schemas(settings.namespace())
          .locations("classpath:dev/sluice/ledger")
          .load()
          .migrate();
    } catch (SQLException e) {
      throw new ConnectionException(e);
    }
  }

  /** What is wrong with the schema, if anything. It throws if PostgreSQL does not answer. */
  public Optional<String> schemaProblem() {
    int version = jdbi.withHandle(Database::schemaVersion);
    return version >= SCHEMA_VERSION
        ? Optional.empty()
        : Optional.of(
            "the schema %s is at version %d of %d; run: sluice migrate"
                .formatted(settings.namespace(), version, SCHEMA_VERSION));
  }

  /** Throws unless PostgreSQL answers and has the schema. */
  public void requireSchema() {
    schemaProblem()
        .ifPresent(
            problem -> {
              throw new IllegalStateException(problem);
            });
  }

  /** Runs statements that need no transaction. */
  <T> T read(HandleCallback<T, RuntimeException> work) {
    return jdbi.withHandle(work);
  }

  @CanIgnoreReturnValue
  <T> T transaction(HandleCallback<T, RuntimeException> work) {
    try {
      return jdbi.inTransaction(work);
    } catch (JdbiException e) {
      if (e.getCause() instanceof SQLException cause
          && LOCK_NOT_AVAILABLE.equals(cause.getSQLState())) {
        evictFrozen();
      }
      throw e;
    }
  }

  /** Reads one consistent state, for as long as that takes. It holds no lock. */
  <T> T snapshot(HandleCallback<T, RuntimeException> work) {
    return jdbi.inTransaction(
        handle -> {
          handle.execute("set transaction isolation level repeatable read, read only");
          handle.execute("set local idle_in_transaction_session_timeout = '60s'");
          return work.withHandle(handle);
        });
  }

  DatabaseSettings settings() {
    return settings;
  }

  /** Allows for a statement that reads a whole lane before it answers. */
  static void patient(Handle handle) {
    try {
      handle.getConnection().setNetworkTimeout(Runnable::run, 120_000);
    } catch (SQLException e) {
      throw new ConnectionException(e);
    }
  }

  /** No server-side timeout ends a session whose client froze in the middle of a statement. */
  private void evictFrozen() {
    List<Boolean> ended =
        jdbi.withHandle(
            handle ->
                handle
                    .createQuery(
                        """
                        select pg_terminate_backend(pid) from pg_stat_activity
                        where application_name = :application and datname = current_database()
                          and usename = current_user and backend_xid is not null
                          and state = 'active' and wait_event in ('ClientRead', 'ClientWrite')
                          and state_change < now() - interval '3.5 seconds'
                        """)
                    .bind("application", settings.application())
                    .mapTo(Boolean.class)
                    .list());
    if (!ended.isEmpty()) {
      LOG.warn("Ended {} database sessions that stalled while holding locks", ended.size());
    }
  }

  private static int schemaVersion(Handle handle) {
    if (handle
        .select("select to_regclass('flyway_schema_history') is null")
        .mapTo(Boolean.class)
        .one()) {
      return 0;
    }
    return handle
        .select("select coalesce(max(version::int), 0) from flyway_schema_history where success")
        .mapTo(Integer.class)
        .one();
  }

  @Override
  public void close() {
    pool.close();
  }
}
