/** All of Sluice's Kafka code: topics, record formats, sending, reading and marks. */
@NullMarked
package dev.sluice.common.queue;

import org.jspecify.annotations.NullMarked;
