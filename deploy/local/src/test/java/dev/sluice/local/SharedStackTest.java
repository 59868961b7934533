package dev.sluice.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class SharedStackTest {
  private final LocalStack stack = SharedStack.get();

  @Test
  void theDatabaseIsDurableAndNeedsItsPassword() throws SQLException {
    String url = stack.databaseUrl();
    assertThat(Clients.sql(url, "SHOW fsync")).isEqualTo("on");
    assertThat(Clients.sql(url, "SHOW synchronous_commit")).isEqualTo("on");
    assertThatThrownBy(() -> Clients.sql(url.replace("@", "x@"), "SELECT 1"))
        .hasMessageContaining("password authentication failed");
  }

  @Test
  void aPauseFreezesSessionsThatAreAlreadyOpen() throws SQLException {
    try (Connection connection = Clients.connect(stack.databaseUrl(), "")) {
      connection.setNetworkTimeout(Runnable::run, 200);
      stack.postgres().pause();
      assertThat(stack.postgres().running()).isTrue();
      assertThatThrownBy(() -> connection.createStatement().execute("SELECT 1"))
          .hasRootCauseInstanceOf(SocketTimeoutException.class);
    } finally {
      stack.postgres().resume();
    }
    assertThat(Clients.sql(stack.databaseUrl(), "SELECT 1")).isEqualTo("1");
  }

  @Test
  void aCutDuringCommitFailsTheClientThoughTheCommitHappened() throws SQLException {
    try (Link link = Link.to(stack.postgres().port());
        Connection connection =
            Clients.connect(
                stack
                    .databaseUrl()
                    .replace(":" + stack.postgres().port() + "/", ":" + link.port() + "/"),
                "")) {
      connection.setAutoCommit(false);
      connection.createStatement().execute("CREATE TABLE cut AS SELECT 1");
      link.loseReplyTo("COMMIT", Link.Fault.RESET);
      assertThatThrownBy(connection::commit).isInstanceOf(SQLException.class);
      assertThat(link.faultsFired()).isOne();
    }
    assertThat(Clients.sql(stack.databaseUrl(), "TABLE cut")).isEqualTo("1");
  }
}
