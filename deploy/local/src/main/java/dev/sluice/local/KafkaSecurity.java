package dev.sluice.local;

import java.util.Locale;
import java.util.Map;

/** Both sides' settings for SASL/PLAIN over TLS, with one user. */
record KafkaSecurity(Certificates certificates, String password) {
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  Map<String, String> brokerSettings(String listener) {
    String prefix = "listener.name." + listener.toLowerCase(Locale.ROOT) + ".";
    return Map.of(
        prefix + "sasl.enabled.mechanisms",
        "PLAIN",
        prefix + "plain.sasl.jaas.config",
        LOGIN + "user_sluice=\"" + password + "\";",
        prefix + "ssl.keystore.type",
        "PKCS12",
        prefix + "ssl.keystore.location",
        certificates.keyStore().toString(),
        prefix + "ssl.keystore.password",
        certificates.password());
  }

  Map<String, String> clientSettings() {
    return Map.of(
        "security.protocol", "SASL_SSL",
        "sasl.mechanism", "PLAIN",
        "sasl.jaas.config", LOGIN + "username=\"sluice\" password=\"" + password + "\";",
        "ssl.truststore.type", "PEM",
        "ssl.truststore.location", certificates.certificate().toString());
  }
}
