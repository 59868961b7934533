package dev.sluice.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("soak")
class KafkaFaultsTest {
  @TempDir Path dir;

  @Test
  void aRestoredBrokerKeepsItsTopicAndLosesTheTail() throws Exception {
    try (KafkaServer broker = new KafkaServer(dir)) {
      broker.start();
      Properties kafka = Clients.kafka(broker.bootstrap());
      Clients.createTopic(kafka, "topic", 1);
      Clients.send(kafka, "topic");
      broker.stop();
      ProgramServer.Snapshot snapshot = broker.snapshot();
      broker.start();
      assertThat(Clients.send(kafka, "topic")).isEqualTo(1);
      broker.kill();
      broker.restore(snapshot);
      broker.start();
      assertThat(Clients.send(kafka, "topic")).isEqualTo(1);
    }
  }

  @Test
  void aClientWithTheConfigFileGetsThroughSaslSslAndStaysBehindItsLink() throws Exception {
    try (KafkaServer broker =
        new KafkaServer(dir).withSaslSsl(Certificates.create(dir.resolve("tls")))) {
      Link link = broker.link();
      broker.start();
      Properties kafka = Clients.kafka(link.address());
      try (InputStream in = Files.newInputStream(broker.clientConfig().orElseThrow())) {
        kafka.load(in);
      }
      Clients.createTopic(kafka, "topic", 1);
      assertThat(Clients.send(kafka, "topic")).isZero();
      try (Admin admin = Admin.create(kafka)) {
        assertThat(admin.describeCluster().nodes().get())
            .singleElement()
            .matches(node -> node.port() == link.port());
      }

      kafka.put("bootstrap.servers", broker.bootstrap());
      kafka.put(
          "sasl.jaas.config",
          kafka.getProperty("sasl.jaas.config").replace("password=\"", "password=\"x"));
      assertThatThrownBy(() -> Clients.createTopic(kafka, "other", 1))
          .hasMessageContaining("Authentication failed");
    }
  }

  @Test
  void threeBrokersOutliveTheLossOfAPartitionsLeader() throws Exception {
    try (KafkaCluster cluster = KafkaCluster.start(dir);
        Admin admin = Admin.create(Clients.kafka(cluster.bootstrap()))) {
      Properties kafka = Clients.kafka(cluster.bootstrap());
      Clients.createTopic(kafka, "topic", 3);
      Clients.send(kafka, "topic");
      int leader =
          await()
              .ignoreExceptions()
              .until(
                  () ->
                      admin
                          .describeTopics(List.of("topic"))
                          .allTopicNames()
                          .get()
                          .get("topic")
                          .partitions()
                          .get(0)
                          .leader()
                          .id(),
                  id -> id > 0);
      cluster.broker(leader).kill();
      assertThat(Clients.send(kafka, "topic")).isEqualTo(1);
      cluster.broker(leader).start();
    }
  }
}
