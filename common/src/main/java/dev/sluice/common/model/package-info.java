/** The words that every role shares, and their stored and JSON forms. No I/O happens here. */
@NullMarked
package dev.sluice.common.model;

import org.jspecify.annotations.NullMarked;
