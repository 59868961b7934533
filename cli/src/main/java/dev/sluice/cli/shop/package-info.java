/** The sample shop that {@code sluice dev} serves. */
@NullMarked
package dev.sluice.cli.shop;

import org.jspecify.annotations.NullMarked;
