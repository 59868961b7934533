package dev.sluice.bench;

import java.util.HashMap;
import java.util.Map;

/** A reading of the running totals of a contender and the stores. */
record Usage(Map<String, Double> totals, Map<String, Double> threads) {
  static Usage read(Service service, Stores stores) throws Exception {
    Map<String, Double> totals = new HashMap<>(stores.counters());
    totals.putAll(service.counters());
    totals.putAll(stores.cpuSeconds());
    Map<String, Double> threads = new HashMap<>();
    for (ProcessHandle process : service.processes()) {
      totals.merge(Round.SERVICE, Cpu.tree(process), Double::sum);
      Cpu.threads(process).forEach((name, seconds) -> threads.merge(name, seconds, Double::sum));
    }
    return new Usage(totals, threads);
  }

  Usage since(Usage earlier) {
    return new Usage(minus(totals, earlier.totals), minus(threads, earlier.threads));
  }

  private static Map<String, Double> minus(Map<String, Double> now, Map<String, Double> before) {
    Map<String, Double> grown = new HashMap<>(now);
    grown.replaceAll((name, value) -> value - before.getOrDefault(name, 0.0));
    return grown;
  }
}
