/** A seeded crowd of buyers and payers who retry, and who record what they were told. */
@NullMarked
package dev.sluice.cli.rehearse.crowd;

import org.jspecify.annotations.NullMarked;
