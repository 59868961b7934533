package dev.sluice.gateway;

import dev.sluice.common.model.Ids;
import dev.sluice.common.model.ReservationJson;
import dev.sluice.common.runtime.Async;
import dev.sluice.reserver.Demand;
import io.vertx.core.Context;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** One event loop, and the tools that only it uses. */
final class EventLoop implements Executor {
  final Services services;
  final Ids ids = new Ids();
  final ReservationJson json = new ReservationJson();
  final Demand demand;

  private final Context context;
  private boolean draining;

  EventLoop(Context context, Services services) {
    this.context = context;
    this.services = services;
    demand = new Demand(services.redis());
  }

  /** Runs the task after the requests that have arrived so far have been read. */
  @Override
  public void execute(Runnable task) {
    context.runOnContext(nothing -> task.run());
  }

  void after(long millis, Runnable task) {
    context.owner().setTimer(millis, timer -> task.run());
  }

  void every(long millis, Runnable task) {
    context.owner().setPeriodic(millis, timer -> task.run());
  }

  <T> void when(CompletableFuture<T> future, Consumer<T> done, Consumer<Throwable> failed) {
    Async.when(future, this, done, failed);
  }

  void drain() {
    draining = true;
  }

  boolean draining() {
    return draining;
  }
}
