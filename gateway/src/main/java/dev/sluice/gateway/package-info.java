/**
 * The buyers' HTTP API. Each event loop has its own copy of all that is not in {@code Services}.
 */
@NullMarked
package dev.sluice.gateway;

import org.jspecify.annotations.NullMarked;
