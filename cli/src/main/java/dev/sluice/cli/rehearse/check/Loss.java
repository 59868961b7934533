package dev.sluice.cli.rehearse.check;

/** Data that a store lost during a run. The guarantees name the losses that release them. */
public enum Loss {
  /** Redis lost claims, or somebody altered a gate. */
  REDIS_CLAIMS,
  /** Kafka lost records that it had acknowledged. */
  KAFKA_RECORDS,
  /** Somebody altered the ledger's counters, so an entry may also put them right. */
  LEDGER_COUNTERS,
  /** PostgreSQL lost commits that it had acknowledged. */
  LEDGER_COMMITS
}
