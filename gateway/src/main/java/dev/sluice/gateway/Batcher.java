package dev.sluice.gateway;

import com.google.common.collect.Lists;
import dev.sluice.reserver.Gate;
import dev.sluice.reserver.Unavailable;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Takes whatever gathered while the previous call to a gate was out, with no timer, as one call.
 */
abstract class Batcher<T, R> {
  private final EventLoop loop;
  private final CircuitBreaker breaker;
  private final Deque<T> waiting = new ArrayDeque<>();
  private boolean busy;

  Batcher(EventLoop loop, CircuitBreaker breaker) {
    this.loop = loop;
    this.breaker = breaker;
  }

  abstract CompletableFuture<R> call(List<T> batch);

  abstract void done(List<T> batch, R answer);

  /** The call failed, and either did nothing for this item or may have done all. */
  abstract void failed(T item, boolean nothingHappened);

  final void add(T item) {
    waiting.add(item);
    if (!busy) {
      busy = true;
      loop.execute(this::flush);
    }
  }

  /** Puts a batch back at the head of the queue. Call it from {@link #done}. */
  final void again(List<T> batch) {
    Lists.reverse(batch).forEach(waiting::addFirst);
  }

  private void flush() {
    busy = !waiting.isEmpty();
    if (!busy) {
      return;
    }
    Meters meters = loop.services.meters();
    if (!breaker.tryAcquirePermission()) {
      meters.breakerRefused();
      failWaiting();
      return;
    }
    List<T> batch = new ArrayList<>(Math.min(waiting.size(), Gate.BATCH));
    while (batch.size() < Gate.BATCH && !waiting.isEmpty()) {
      batch.add(waiting.remove());
    }
    meters.gateCalls.inc();
    meters.batchSizes.record(batch.size());
    loop.when(
        call(batch),
        answer -> {
          breaker.onSuccess(0, TimeUnit.NANOSECONDS);
          loop.execute(this::flush);
          done(batch, answer);
        },
        failure -> {
          // A closed gate answers at once, so it needs no breaker.
          if (failure instanceof Unavailable) {
            breaker.onSuccess(0, TimeUnit.NANOSECONDS);
          } else {
            breaker.onError(0, TimeUnit.NANOSECONDS, failure);
          }
          batch.forEach(item -> failed(item, failure instanceof Unavailable));
          failWaiting();
        });
  }

  private void failWaiting() {
    List<T> refused = List.copyOf(waiting);
    waiting.clear();
    busy = false;
    refused.forEach(item -> failed(item, true));
  }
}
