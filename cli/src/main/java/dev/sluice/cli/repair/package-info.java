/** Commands that find and mend what went wrong: the audit and the dead letters. */
@NullMarked
package dev.sluice.cli.repair;

import org.jspecify.annotations.NullMarked;
