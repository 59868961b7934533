/** Real Redis, Kafka and PostgreSQL servers on loopback, for {@code sluice dev} and the tests. */
@NullMarked
package dev.sluice.local;

import org.jspecify.annotations.NullMarked;
