package dev.sluice.gateway;

import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Fields;
import dev.sluice.common.model.Line;
import dev.sluice.common.model.Names;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Status;
import dev.sluice.common.runtime.Http;
import dev.sluice.common.runtime.Reply;
import io.vertx.core.http.HttpHeaders;
import java.util.ArrayList;
import java.util.List;

/** One request to buy, from its validation to its answer. */
final class Purchase {
  private static final List<String> FIELDS = List.of("buyer", "items", "reference");
  private static final List<String> LINE_FIELDS = List.of("sku", "quantity");
  private static final CharSequence KEY = HttpHeaders.createOptimized("idempotency-key");
  private static final Reply KEY_REUSED =
      Reply.of(Code.IDEMPOTENCY_KEY_REUSED, "This Idempotency-Key was used for another purchase.");

  final Exchange exchange;
  final Caller caller;

  private final LaneDesk lane;
  private final long waitNanos;
  private Claim claim;

  private Purchase(Exchange exchange, Caller caller, LaneDesk lane, Claim claim, long waitNanos) {
    this.exchange = exchange;
    this.caller = caller;
    this.lane = lane;
    this.claim = claim;
    this.waitNanos = waitNanos;
  }

  static void start(Exchange exchange, Caller caller, SaleDesk desk, byte[] body) {
    String key = Http.idempotencyKey(exchange.request.getHeader(KEY));
    long waitNanos = exchange.waitNanos();
    Fields fields = Fields.parse(body, FIELDS);
    String buyer = caller.actingFor(fields.optionalName("buyer"));
    String reference = fields.optionalName("reference");
    List<Line> lines = lines(fields, desk.sale);
    long hash = desk.loop.ids.buyer(desk.sale, buyer);
    LaneDesk lane = desk.laneOf(hash);
    Code refusal = lane.lease.refusal(hash, caller, lines, exchange.arrived);
    if (refusal != null) {
      exchange.send(Replies.refusal(refusal));
    } else if (exchange.admit()) {
      Claim asked =
          new Claim(desk.loop.ids.reservation(hash, key), buyer, lines, reference, 0, 0, 0);
      lane.claims.add(new Purchase(exchange, caller, lane, asked, waitNanos));
    }
  }

  Claim claim() {
    return claim;
  }

  /** The claim as it is made under these rules. */
  Claim claim(Rules rules, long now) {
    List<Line> lines = new ArrayList<>(claim.lines().size());
    for (Line line : claim.lines()) {
      int limit = rules.itemLimits().get(line.item());
      lines.add(limit == line.limit() ? line : new Line(line.item(), line.quantity(), limit));
    }
    claim =
        new Claim(
            claim.id(),
            claim.buyer(),
            lines,
            claim.reference(),
            rules.limit(),
            rules.holdSeconds(),
            now);
    return claim;
  }

  /** Answers with the record that this key made earlier. A pending one is sent again. */
  void replayed(Reservation record, long version) {
    if (!record.claim().sameRequest(claim)) {
      exchange.send(KEY_REUSED);
    } else if (record.status() == Status.QUEUED) {
      claim = record.claim();
      queued(version);
    } else {
      answer(record);
    }
  }

  /** The claim stays at the gate even if the send fails, since Kafka may have written it. */
  void queued(long version) {
    lane.sends.add(
        Command.of(Command.Kind.RESERVE, claim, caller.actor()),
        waitNanos > 0,
        acknowledged -> {
          Reservation queued = Reservation.queued(claim);
          if (!acknowledged) {
            unknown();
          } else if (waitNanos == 0) {
            answer(queued);
          } else {
            lane.waiters.verdict(
                exchange, queued, version, exchange.arrived + waitNanos, this::answer);
          }
        });
  }

  void unknown() {
    exchange.send(Replies.OUTCOME_UNKNOWN, lane.desk.location(claim.id()));
  }

  private void answer(Reservation reservation) {
    SaleDesk desk = lane.desk;
    int status = reservation.status() == Status.QUEUED ? 202 : 201;
    exchange.send(
        reservation.status().live()
            ? Reply.json(status, desk.loop.json.bytes(desk.sale, reservation))
            : Replies.conflict(desk.loop.json, desk.sale, reservation),
        desk.location(reservation.id()));
  }

  /** A malformed line comes before an unknown SKU, wherever each stands. */
  private static List<Line> lines(Fields fields, Sale sale) {
    List<Fields> items = fields.objects("items", Bounds.LINES, LINE_FIELDS);
    List<String> skus = new ArrayList<>(items.size());
    int[] quantities = new int[items.size()];
    for (Fields item : items) {
      String sku = item.name("sku");
      if (skus.contains(sku)) {
        throw item.wrong("sku", "repeats " + Names.quote(sku) + "; put each SKU on one line");
      }
      quantities[skus.size()] = item.integer("quantity", 1, Bounds.UNITS_PER_BUYER, 1);
      skus.add(sku);
    }
    List<Line> lines = new ArrayList<>(items.size());
    for (String sku : skus) {
      lines.add(new Line(sale.item(sku), quantities[lines.size()], 0));
    }
    return lines;
  }
}
