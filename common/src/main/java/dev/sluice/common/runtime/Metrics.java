package dev.sluice.common.runtime;

import com.codahale.metrics.Counter;
import com.codahale.metrics.Gauge;
import com.codahale.metrics.Metric;
import com.codahale.metrics.MetricRegistry;
import com.google.common.collect.Multimap;
import com.google.common.collect.MultimapBuilder;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;

/**
 * A process's Dropwizard metrics, in Prometheus's text form. A name includes its labels, such as
 * {@code requests_total{outcome="queued"}}; the prefix {@code sluice_} is added here.
 */
public final class Metrics {
  private static final double[] SECONDS = {
    0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30
  };
  private static final double[] SIZES = {1, 4, 16, 64, 256, 1024, 4096, 16384};

  private final MetricRegistry registry = new MetricRegistry();

  public static String labelled(String name, String label, String value) {
    return name + "{" + label + "=\"" + value + "\"}";
  }

  public Counter counter(String name) {
    return registry.counter(name);
  }

  /** Registers a gauge in place of any with that name. NaN leaves it out of a scrape. */
  public void gauge(String name, DoubleSupplier value) {
    registry.remove(name);
    registry.registerGauge(name, value::getAsDouble);
  }

  /** A histogram that takes nanoseconds and shows seconds. */
  public Buckets seconds(String name) {
    return buckets(name, SECONDS, 1e9);
  }

  public Buckets sizes(String name) {
    return buckets(name, SIZES, 1);
  }

  private synchronized Buckets buckets(String name, double[] bounds, double scale) {
    return registry.getMetrics().get(name) instanceof Buckets known
        ? known
        : registry.register(name, new Buckets(bounds, scale));
  }

  public String scrape() {
    StringBuilder out = new StringBuilder();
    Multimap<String, Map.Entry<String, Metric>> families =
        MultimapBuilder.treeKeys().arrayListValues().build();
    for (Map.Entry<String, Metric> metric : new TreeMap<>(registry.getMetrics()).entrySet()) {
      families.put(metric.getKey().replaceFirst("\\{.*", ""), metric);
    }
    families
        .asMap()
        .forEach(
            (family, members) -> {
              boolean histogram = members.iterator().next().getValue() instanceof Buckets;
              String type =
                  histogram ? "histogram" : family.endsWith("_total") ? "counter" : "gauge";
              out.append("# TYPE sluice_").append(family).append(' ').append(type).append('\n');
              members.forEach(member -> write(out, "sluice_" + member.getKey(), member.getValue()));
            });
    return out.toString();
  }

  private static void write(StringBuilder out, String name, Metric metric) {
    if (metric instanceof Buckets buckets) {
      buckets.write(out, name);
    } else if (metric instanceof Counter counter) {
      out.append(name).append(' ').append(counter.getCount()).append('\n');
    } else if (metric instanceof Gauge<?> gauge
        && gauge.getValue() instanceof Double value
        && !value.isNaN()) {
      out.append(name).append(' ').append(Buckets.plain(value)).append('\n');
    }
  }
}
