package dev.sluice.cli.rehearse.crowd;

import com.google.common.collect.Maps;
import dev.sluice.cli.rehearse.check.Call;
import dev.sluice.cli.rehearse.check.Heard;
import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;

/** A crowd's running figures. Any thread may read them. */
public final class Tally {
  private final Map<String, Histogram> latencies = new TreeMap<>();
  private final Map<String, Long> answers = new TreeMap<>();
  private long requests;
  private long purchases;
  private long answered;
  private long accepted;
  private long concluded;
  private long inconclusivePurchases;
  private long lastAnswerNanos = System.nanoTime();

  synchronized void arrived() {
    purchases++;
  }

  synchronized void heard(Heard answer) {
    requests++;
    answers.merge(answer.toString(), 1L, Long::sum);
    if (answer.call().buys() && answer.inconclusive()) {
      inconclusivePurchases++;
    }
  }

  /** Notes how long a call took, from when it was due, through all its retries. */
  synchronized void concluded(Request request, Heard answer, long dueNanos) {
    long now = System.nanoTime();
    concluded++;
    latencies
        .computeIfAbsent(request.kind(), kind -> new Histogram(3))
        .recordValue(Math.max(0, now - dueNanos) / 1000);
    if (request.call() == Call.BUY) {
      answered++;
      accepted += answer.success() ? 1 : 0;
      lastAnswerNanos = now;
    }
  }

  /** Idempotency keys that have been sent. */
  public synchronized long purchases() {
    return purchases;
  }

  /** Purchases that have a conclusive answer. */
  public synchronized long answered() {
    return answered;
  }

  public synchronized long accepted() {
    return accepted;
  }

  /** Calls of all kinds that have a conclusive answer. */
  public synchronized long concluded() {
    return concluded;
  }

  /** All requests that have ended, retries included. */
  public synchronized long requests() {
    return requests;
  }

  /** Attempts to buy that had to be repeated. */
  public synchronized long inconclusivePurchases() {
    return inconclusivePurchases;
  }

  public synchronized long lastAnswerNanos() {
    return lastAnswerNanos;
  }

  /** How often each call got each answer. */
  public synchronized Map<String, Long> answers() {
    return new TreeMap<>(answers);
  }

  /** Microseconds, for each kind of call. */
  public synchronized Map<String, Histogram> latencies() {
    return new TreeMap<>(Maps.transformValues(latencies, Histogram::copy));
  }
}
