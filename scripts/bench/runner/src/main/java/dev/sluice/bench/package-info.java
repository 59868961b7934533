/** Starts the stores and each contender, applies the load, checks the books and reports. */
@NullMarked
package dev.sluice.bench;

import org.jspecify.annotations.NullMarked;
