package dev.sluice.cli.faults;

/** How the stores of a rig are set up. */
enum Topology {
  /** One of each, with a link between each role and each store that it uses. */
  SINGLE,
  SENTINEL,
  CLUSTER,
  THREE_BROKERS,
  /** Redis with TLS and a password, Kafka with TLS and SASL. */
  SECURE
}
