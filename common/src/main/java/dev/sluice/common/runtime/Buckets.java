package dev.sluice.common.runtime;

import com.codahale.metrics.Counter;
import com.codahale.metrics.Counting;
import com.codahale.metrics.Metric;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * A histogram with fixed bounds. Unlike a sampling reservoir it takes no lock, and Prometheus can
 * add it up across processes.
 */
public final class Buckets implements Metric, Counting {
  private final double[] bounds;
  private final double scale;
  private final Counter[] counts;
  private final Counter sum = new Counter();

  Buckets(double[] bounds, double scale) {
    this.bounds = bounds;
    this.scale = scale;
    this.counts = Stream.generate(Counter::new).limit(bounds.length + 1L).toArray(Counter[]::new);
  }

  public void record(long value) {
    int bucket = 0;
    while (bucket < bounds.length && (double) value > bounds[bucket] * scale) {
      bucket++;
    }
    counts[bucket].inc();
    sum.inc(value);
  }

  @Override
  public long getCount() {
    return Arrays.stream(counts).mapToLong(Counter::getCount).sum();
  }

  void write(StringBuilder out, String name) {
    long total = 0;
    for (int i = 0; i < counts.length; i++) {
      total += counts[i].getCount();
      String bound = i < bounds.length ? plain(bounds[i]) : "+Inf";
      out.append(Metrics.labelled(name + "_bucket", "le", bound))
          .append(' ')
          .append(total)
          .append('\n');
    }
    out.append(name).append("_sum ").append(plain((double) sum.getCount() / scale)).append('\n');
    out.append(name).append("_count ").append(total).append('\n');
  }

  static String plain(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }
}
