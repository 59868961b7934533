/** Reads the CSV files that operators upload, and writes the ones that they download. */
@NullMarked
package dev.sluice.admin.sheet;

import org.jspecify.annotations.NullMarked;
