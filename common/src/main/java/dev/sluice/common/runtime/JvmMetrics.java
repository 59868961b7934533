package dev.sluice.common.runtime;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.Metric;
import com.codahale.metrics.MetricSet;
import com.codahale.metrics.jvm.GarbageCollectorMetricSet;
import com.codahale.metrics.jvm.MemoryUsageGaugeSet;
import com.codahale.metrics.jvm.ThreadStatesGaugeSet;
import java.util.Map;

/** The few figures about the JVM that explain a stall. */
final class JvmMetrics {
  private JvmMetrics() {}

  static void register(Metrics metrics) {
    MetricSet collectors = new GarbageCollectorMetricSet();
    MetricSet memory = new MemoryUsageGaugeSet();
    MetricSet threads = new ThreadStatesGaugeSet();
    metrics.gauge("jvm_gc_collections_total", () -> sum(collectors, ".*\\.count"));
    metrics.gauge("jvm_gc_seconds_total", () -> sum(collectors, ".*\\.time") / 1000);
    metrics.gauge("jvm_heap_used_bytes", () -> sum(memory, "heap\\.used"));
    metrics.gauge("jvm_heap_max_bytes", () -> sum(memory, "heap\\.max"));
    metrics.gauge("jvm_threads", () -> sum(threads, "count"));
    metrics.gauge("jvm_threads_blocked", () -> sum(threads, "blocked\\.count"));
  }

  private static double sum(MetricSet set, String names) {
    double sum = 0;
    for (Map.Entry<String, Metric> metric : set.getMetrics().entrySet()) {
      if (metric.getKey().matches(names)
          && metric.getValue() instanceof Gauge<?> gauge
          && gauge.getValue() instanceof Number value) {
        sum += value.doubleValue();
      }
    }
    return sum;
  }
}
