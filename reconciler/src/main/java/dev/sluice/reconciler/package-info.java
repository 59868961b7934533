/** Compares gates with the ledger, repairs them, and moves stock between lanes. */
@NullMarked
package dev.sluice.reconciler;

import org.jspecify.annotations.NullMarked;
