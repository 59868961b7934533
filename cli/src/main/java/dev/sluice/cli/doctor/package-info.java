/** Checks that the stores can be reached and are set up as Sluice needs. */
@NullMarked
package dev.sluice.cli.doctor;

import org.jspecify.annotations.NullMarked;
