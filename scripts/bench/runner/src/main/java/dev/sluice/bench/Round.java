package dev.sluice.bench;

import java.util.List;
import java.util.Map;

/**
 * One measurement.
 *
 * @param count the purchases that were stored, or the refusals
 * @param seconds until PostgreSQL had committed them all
 * @param secondsWithEvents until their events were in Kafka too, or NaN where there are none
 * @param errors answers of the wrong kind, and socket errors
 * @param used what it took: CPU seconds by process, and the counters named here
 * @param threads the contender's CPU seconds by thread name
 */
record Round(
    long count,
    double seconds,
    double secondsWithEvents,
    double p99Millis,
    long errors,
    Map<String, Double> used,
    Map<String, Double> threads) {
  static final String SERVICE = "Service";
  static final String REDIS = "Redis";
  static final String KAFKA = "Kafka";
  static final String POSTGRES = "PostgreSQL";
  static final String WRK = "wrk";
  static final List<String> SERVERS = List.of(SERVICE, REDIS, KAFKA, POSTGRES);

  static final String REDIS_MEMORY = "Redis memory, bytes";
  static final String REDIS_TRAFFIC = "Redis traffic, bytes";
  static final String REDIS_COMMANDS = "Redis commands";
  static final String WAL = "WAL, bytes";
  static final String GATE_CALLS = "Gateway's script call";
  static final String RECORDS = "Kafka record";
  static final String BATCHES = "Worker's transaction";
  static final String SOLD_OUT = "sold_out";

  double rate() {
    return count / seconds;
  }

  /** What one purchase or refusal used of something, or NaN if that was not measured. */
  double each(String name) {
    return used.getOrDefault(name, Double.NaN) / count;
  }
}
