/** Drains commands into the ledger, expires holds and publishes events. */
@NullMarked
package dev.sluice.worker;

import org.jspecify.annotations.NullMarked;
