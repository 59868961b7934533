/** The usual ways to run a flash sale, for the benchmark to measure Sluice against. */
@NullMarked
package dev.sluice.baseline;

import org.jspecify.annotations.NullMarked;
