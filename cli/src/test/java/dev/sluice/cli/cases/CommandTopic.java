package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Shop;
import dev.sluice.cli.TopicReader;
import dev.sluice.common.queue.CommandFormat;
import dev.sluice.common.queue.Outlet;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Direct access to a shop's commands topic. */
final class CommandTopic implements AutoCloseable {
  private final Shop shop;
  private final Outlet outlet;

  CommandTopic(Shop shop) {
    this.shop = shop;
    this.outlet = new Outlet(shop.kafka());
  }

  /** Puts the right checksum on bytes that were changed. */
  static byte[] sealed(byte[] record) {
    CRC32C crc = new CRC32C();
    crc.update(record, 0, record.length - 4);
    return ByteBuffer.wrap(record).putInt(record.length - 4, (int) crc.getValue()).array();
  }

  /** The records that hold commands, which leaves out gateways' probes. */
  List<ConsumerRecord<byte[], byte[]>> records() {
    return read(shop.kafka().commands()).stream()
        .filter(
            record ->
                CommandFormat.decode(record.value()) instanceof CommandFormat.Commands decoded
                    && !decoded.commands().isEmpty())
        .toList();
  }

  List<ConsumerRecord<byte[], byte[]>> deadLetters() {
    return read(shop.kafka().deadLetters());
  }

  void send(int partition, List<byte[]> values) {
    values.forEach(
        value ->
            outlet.send(new ProducerRecord<>(shop.kafka().commands(), partition, null, value)));
    outlet.flush();
  }

  /** Waits until the ledger has read all that is in the topic now. */
  void awaitRead() {
    int records = read(shop.kafka().commands()).size();
    Shop.eventually(
        () ->
            assertThat(shop.number("SELECT sum(next_offset) FROM positions"))
                .isGreaterThanOrEqualTo(records));
  }

  private List<ConsumerRecord<byte[], byte[]>> read(String topic) {
    try (TopicReader reader = new TopicReader(shop.kafka(), topic)) {
      return reader.all();
    }
  }

  @Override
  public void close() {
    outlet.close();
  }
}
