/** The admin API from a terminal. */
@NullMarked
package dev.sluice.cli.sale;

import org.jspecify.annotations.NullMarked;
