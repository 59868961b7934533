package dev.sluice.cli.doctor;

import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Settings;
import dev.sluice.ledger.Database;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** The checks of the ledger's server and schema. */
final class PostgresChecks {
  private PostgresChecks() {}

  static void run(Settings settings, Findings findings) {
    try (Database database = new Database(settings, new Metrics(), "doctor")) {
      database
          .jdbi()
          .useHandle(
              handle -> {
                server(handle, findings);
                durability(handle, findings);
              });
      Optional<String> problem = database.schemaProblem();
      findings.require(
          "schema",
          problem.isEmpty(),
          problem.orElse("up to date"),
          "Run `sluice migrate` with the newest Sluice in use.");
    }
  }

  private static void server(Handle handle, Findings findings) {
    findings.require(
        "version",
        Integer.parseInt(setting(handle, "server_version_num")) >= 140_000,
        setting(handle, "server_version"),
        "Use PostgreSQL 14 or newer.");
    boolean writable = setting(handle, "transaction_read_only").equals("off");
    findings.require(
        "role",
        writable,
        writable ? "primary" : "read-only",
        "Point SLUICE_DATABASE_URL at the primary.");
    String encoding = setting(handle, "server_encoding");
    findings.require(
        "encoding",
        encoding.equals("UTF8"),
        encoding,
        "Create the database with ENCODING 'UTF8', so that any buyer's name can be stored.");
    long limit = Long.parseLong(setting(handle, "max_connections"));
    long used = number(handle, "SELECT sum(numbackends) FROM pg_stat_database");
    findings.prefer(
        "connections",
        used < limit * 0.8,
        used + " of " + limit,
        "Raise max_connections before you add workers.");
    findings.clock(
        () -> number(handle, "SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint"));
  }

  private static void durability(Handle handle, Findings findings) {
    for (String name : List.of("fsync", "full_page_writes", "synchronous_commit")) {
      String value = setting(handle, name);
      findings.require(
          name,
          !value.equals("off"),
          value,
          "Turn " + name + " on: a crash could lose purchases that buyers were told of.");
    }
    boolean waits =
        !setting(handle, "synchronous_standby_names").isEmpty()
            && !Set.of("off", "local").contains(setting(handle, "synchronous_commit"));
    findings.prefer(
        "standby",
        waits,
        waits ? "synchronous" : "none that commits wait for",
        "Set synchronous_standby_names, unless the storage is replicated: a failover could lose commits.");
  }

  private static String setting(Handle handle, String name) {
    return handle.select("SELECT current_setting(?)", name).mapTo(String.class).one();
  }

  private static long number(Handle handle, String query) {
    return handle.select(query).mapTo(Long.class).one();
  }
}
