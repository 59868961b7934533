package dev.sluice.gateway;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Rules;
import dev.sluice.common.runtime.Reply;
import dev.sluice.reserver.Gate;
import dev.sluice.reserver.Terms;
import dev.sluice.reserver.Verdict;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a lane's purchases to its gate, and acts on the verdicts. */
final class Claims extends Batcher<Purchase, Gate.Claimed> {
  private static final Reply NO_HOLD =
      Reply.of(Code.FORBIDDEN, "A sale with no hold takes purchases from the service key only.");

  private final LaneDesk lane;

  /** The rules that the call which is out was made on. */
  private @Nullable Terms asked;

  Claims(LaneDesk lane, CircuitBreaker breaker) {
    super(lane.desk.loop, breaker);
    this.lane = lane;
  }

  /** A purchase without a hold is final, so only the shop's backend may make one. */
  static boolean permitted(Caller caller, Rules rules) {
    return caller.service() || rules.holdSeconds() > 0;
  }

  @Override
  CompletableFuture<Gate.Claimed> call(List<Purchase> batch) {
    Terms terms = lane.terms;
    List<Claim> claims = new ArrayList<>(batch.size());
    long now = System.currentTimeMillis();
    for (Purchase purchase : batch) {
      if (terms != null && permitted(purchase.caller, terms.rules())) {
        claims.add(purchase.claim(terms.rules(), now));
      }
    }
    asked = terms;
    return lane.gate.claim(terms, lane.desk.loop.services.sender().available(), claims);
  }

  @Override
  void done(List<Purchase> batch, Gate.Claimed answer) {
    if (answer instanceof Gate.Stale stale) {
      lane.terms = stale.terms();
      again(batch);
    } else if (answer instanceof Gate.Judged judged) {
      Rules rules = requireNonNull(asked).rules();
      Iterator<Verdict> verdicts = judged.verdicts().iterator();
      Consumer<Purchase> act = purchase -> act(purchase, verdicts.next(), judged);
      for (Purchase purchase : batch) {
        if (permitted(purchase.caller, rules)) {
          purchase.exchange.guard(act, purchase);
        } else {
          purchase.exchange.send(NO_HOLD);
        }
      }
      lane.lease.prepare(rules);
    }
  }

  @Override
  void failed(Purchase purchase, boolean nothingHappened) {
    if (nothingHappened) {
      purchase.exchange.send(Replies.NO_GATE);
    } else {
      purchase.unknown();
    }
  }

  private void act(Purchase purchase, Verdict verdict, Gate.Judged judged) {
    SaleDesk desk = lane.desk;
    ReservationId id = purchase.claim().id();
    switch (verdict) {
      case QUEUED -> purchase.queued(judged.version());
      case REPLAY -> purchase.replayed(requireNonNull(judged.records().get(id)), judged.version());
      case WAIT -> lane.parking.park(purchase, false);
      case NOT_ADMITTED -> purchase.exchange.send(Replies.NO_KAFKA);
      case LIMIT_REACHED -> {
        ArrayNode live = desk.loop.json.array(desk.sale, judged.records().liveOf(id.buyer()));
        purchase.exchange.send(Replies.limitReached(live));
      }
      case SOLD_OUT, INSUFFICIENT_STOCK -> {
        if (desk.sale.lanes().size() == 1) {
          refuse(purchase, requireNonNull(verdict.refusal()));
        } else {
          desk.stock.get(purchase.exchange, view -> lookElsewhere(purchase, view));
        }
      }
      case NOT_STARTED, PAUSED, ENDED, NOT_ELIGIBLE ->
          refuse(purchase, requireNonNull(verdict.refusal()));
    }
  }

  /** Sold out means sold out in every lane. */
  private void lookElsewhere(Purchase purchase, Optional<StockView> view) {
    Code shortage = view.map(stock -> stock.shortage(purchase.claim())).orElse(null);
    if (view.isEmpty()) {
      purchase.exchange.send(Replies.NO_GATE);
    } else if (shortage == null) {
      lane.parking.park(purchase, true);
    } else {
      refuse(purchase, shortage);
    }
  }

  private void refuse(Purchase purchase, Code code) {
    lane.lease.refused(System.nanoTime());
    purchase.exchange.send(Replies.refusal(code));
  }
}
