package dev.sluice.gateway;

import com.codahale.metrics.Counter;
import dev.sluice.common.model.Code;
import dev.sluice.common.runtime.Buckets;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.common.runtime.Reply;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** The gateway's metrics, and the two counts that its bounds rest on. */
final class Meters {
  final AtomicInteger connections = new AtomicInteger();
  final AtomicInteger inFlight = new AtomicInteger();
  final Counter gateCalls;
  final Buckets batchSizes;

  private final Counter[] problems;
  private final Counter queued;
  private final Counter reserved;
  private final Counter ok;
  private final Buckets latency;
  private volatile long breakerOpenUntil = System.nanoTime();

  Meters(Metrics metrics) {
    Function<String, Counter> outcome =
        name -> metrics.counter(Metrics.labelled("requests_total", "outcome", name));
    problems = Arrays.stream(Code.values()).map(Code::wire).map(outcome).toArray(Counter[]::new);
    queued = outcome.apply("queued");
    reserved = outcome.apply("reserved");
    ok = outcome.apply("ok");
    latency = metrics.seconds("request_seconds");
    gateCalls = metrics.counter("gate_calls_total");
    batchSizes = metrics.sizes("gate_batch_size");
    metrics.gauge("connections", connections::get);
    metrics.gauge("requests_in_flight", inFlight::get);
  }

  @SuppressWarnings("EnumOrdinal") // The array is made from the enum's values.
  void answered(Reply reply, long nanos) {
    Code code = reply.code();
    Counter success = reply.status() == 202 ? queued : reply.status() == 201 ? reserved : ok;
    (code == null ? success : problems[code.ordinal()]).inc();
    latency.record(nanos);
  }

  void breakerRefused() {
    breakerOpenUntil = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
  }

  boolean breakerOpen() {
    return breakerOpenUntil - System.nanoTime() > 0;
  }
}
