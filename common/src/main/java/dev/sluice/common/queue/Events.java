package dev.sluice.common.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Lane;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationJson;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Status;
import java.util.EnumSet;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/** Builds the records of the events topic: CloudEvents in binary mode. Not thread-safe. */
public final class Events {
  private static final Header SPEC = header("ce_specversion", "1.0");
  private static final Header CONTENT = header("content-type", "application/json");
  private static final Header REHEARSAL = header("ce_rehearsal", "true");
  private static final Map<Status, Header> TYPES =
      Maps.toMap(
          EnumSet.allOf(Status.class),
          status -> header("ce_type", "sluice.reservation." + status.wire()));

  private final ReservationJson json = new ReservationJson();
  private final String topic;
  private final Sale sale;
  private final Header source;

  public Events(KafkaSettings settings, Sale sale) {
    this.topic = settings.events();
    this.sale = sale;
    this.source = header("ce_source", "/" + settings.namespace() + "/sales/" + sale.id());
  }

  public ProducerRecord<byte[], byte[]> reservation(Reservation reservation, long at) {
    String id = reservation.id().toString();
    Header type = requireNonNull(TYPES.get(reservation.status()));
    return record(id, id + "-" + reservation.version(), type, at, json.bytes(sale, reservation));
  }

  /** That an item sold out or is back, as of a journal entry. */
  public ProducerRecord<byte[], byte[]> item(int item, long available, Entry entry) {
    String sku = sale.skus().get(item);
    String type = available == 0 ? "sluice.item.sold_out" : "sluice.item.back_in_stock";
    String id =
        Lane.number(entry.lane())
            + "-"
            + entry.head().version()
            + "-"
            + Long.toHexString(entry.head().stamp())
            + "-"
            + item;
    ObjectNode body =
        Json.object().put("sale", sale.id()).put("sku", sku).put("available", available);
    if (sale.rehearsal()) {
      body.put("rehearsal", true);
    }
    return record(sale.id() + "/" + sku, id, header("ce_type", type), entry.at(), Json.bytes(body));
  }

  private ProducerRecord<byte[], byte[]> record(
      String key, String id, Header type, long at, byte[] body) {
    ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, key.getBytes(UTF_8), body);
    record.headers().add(SPEC).add(header("ce_id", id)).add(source).add(type);
    record.headers().add(header("ce_time", json.time(at))).add(CONTENT);
    if (sale.rehearsal()) {
      record.headers().add(REHEARSAL);
    }
    return record;
  }

  private static Header header(String name, String value) {
    return new RecordHeader(name, value.getBytes(UTF_8));
  }
}
