package dev.sluice.ledger;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jdbi.v3.core.ConnectionException;
import org.jspecify.annotations.Nullable;

/**
 * Elects one reconciler with an advisory lock. The server ends the session of a leader that stops
 * asking, so a frozen one is replaced. Two leaders at once only waste work. One thread uses it.
 */
public final class Leadership implements AutoCloseable {
  private final DatabaseSettings settings;
  private @Nullable Connection connection;
  private volatile boolean leading;

  public Leadership(Database database) {
    settings = database.settings();
  }

  /** Takes the lead if it is free, or keeps it. Call it about once a second. */
  public boolean claim() {
    try {
      if (connection == null) {
        connection = settings.connect();
        try (Statement statement = connection.createStatement()) {
          statement.execute("set idle_session_timeout = '5s'");
        }
      }
      try (PreparedStatement lock =
          connection.prepareStatement(
              "select case when ? then true else pg_try_advisory_lock(hashtext(?), 2) end")) {
        lock.setBoolean(1, leading);
        lock.setString(2, settings.application());
        try (ResultSet row = lock.executeQuery()) {
          leading = row.next() && row.getBoolean(1);
        }
      }
      return leading;
    } catch (SQLException e) {
      close();
      throw new ConnectionException(e);
    }
  }

  /** The last answer. Any thread may ask. */
  public boolean leading() {
    return leading;
  }

  @Override
  public void close() {
    Connection closing = connection;
    leading = false;
    connection = null;
    try {
      if (closing != null) {
        closing.abort(Runnable::run);
      }
    } catch (SQLException e) {
      throw new ConnectionException(e);
    }
  }
}
