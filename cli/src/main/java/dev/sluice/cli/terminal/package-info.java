/** What commands show to people: lines, tables, progress and failures. */
@NullMarked
package dev.sluice.cli.terminal;

import org.jspecify.annotations.NullMarked;
