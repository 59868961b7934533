package dev.sluice.local;

import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** The real drivers, used the way the product uses them. */
final class Clients {
  private Clients() {}

  static Connection connect(String databaseUrl, String parameters) throws SQLException {
    URI uri = URI.create(databaseUrl);
    String[] user = uri.getUserInfo().split(":", 2);
    return DriverManager.getConnection(
        "jdbc:postgresql://"
            + uri.getHost()
            + ":"
            + uri.getPort()
            + uri.getPath()
            + "?"
            + parameters,
        user[0],
        user[1]);
  }

  /** The first value of the result, or nothing if the statement has none. */
  static String sql(String databaseUrl, String sql) throws SQLException {
    try (Connection connection = connect(databaseUrl, "");
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      ResultSet result = statement.getResultSet();
      result.next();
      return result.getString(1);
    }
  }

  static Properties kafka(String bootstrap) {
    Properties properties = new Properties();
    properties.put("bootstrap.servers", bootstrap);
    return properties;
  }

  static void createTopic(Properties kafka, String topic, int replicas) throws Exception {
    try (Admin admin = Admin.create(kafka)) {
      admin.createTopics(List.of(new NewTopic(topic, 1, (short) replicas))).all().get();
    }
  }

  /** Appends a record and returns its offset. */
  static long send(Properties kafka, String topic) throws Exception {
    try (var producer =
        new KafkaProducer<>(kafka, new StringSerializer(), new StringSerializer())) {
      return producer.send(new ProducerRecord<>(topic, "record")).get().offset();
    }
  }
}
