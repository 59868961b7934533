package dev.sluice.bench;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A running contender. */
interface Service extends AutoCloseable {
  Contender contender();

  /** Where purchases go. */
  Api gateway();

  List<ProcessHandle> processes();

  /** Nothing for a contender that stores nothing. */
  Optional<Books> books();

  void open(Sales sales) throws Exception;

  /** Running totals of the contender's own, under the names in {@link Round}. */
  default Map<String, Double> counters() throws Exception {
    return Map.of();
  }

  /** How many events it has published, if it publishes any. */
  default OptionalLong events() throws Exception {
    return OptionalLong.empty();
  }

  /** Any check of its own, beyond the books. */
  default void audit(Sales sales) {}

  @Override
  void close();
}
