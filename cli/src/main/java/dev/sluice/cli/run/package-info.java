/** Runs the roles: alone, together, or with stores of their own. */
@NullMarked
package dev.sluice.cli.run;

import org.jspecify.annotations.NullMarked;
