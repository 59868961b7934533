package dev.sluice.bench;

import java.util.List;
import java.util.Locale;

/** What a run can be asked to measure. */
enum Scenario {
  STORED(Workload.HOT),
  REFUSALS(Workload.REFUSALS),
  COLD,
  DRAIN,
  TOKENS(Workload.HOT, Workload.TOKENS),
  SALES(Workload.HOT, Workload.SALES),
  BASKETS(Workload.HOT, Workload.BASKETS),
  ROWS(Workload.HOT),
  REDIS(Workload.HOT),
  CALLS;

  final List<Workload> workloads;

  /** Takes the workloads that a warm Sluice must run for this scenario's figure. */
  Scenario(Workload... workloads) {
    this.workloads = List.of(workloads);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
