package dev.sluice.bench;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The sales that one load is spread over. Their ids are the prefix and a number. */
record Sales(String prefix, Workload workload, int stock) {
  List<String> ids() {
    return IntStream.range(0, workload.sales).mapToObj(number -> prefix + number).toList();
  }

  String first() {
    return prefix + 0;
  }

  /** The body that creates one. Holds outlast the run, so that none expires in a later round. */
  Map<String, Object> rules() {
    List<?> items =
        IntStream.range(0, workload.items)
            .mapToObj(item -> Map.of("sku", "sku-" + item, "stock", stock))
            .toList();
    return new HashMap<>(
        Map.of(
            "items",
            items,
            "starts_at",
            "now",
            "limit_per_buyer",
            workload.lines,
            "hold_seconds",
            3_600,
            "max_hold_seconds",
            7_200));
  }
}
