/** The only truth: PostgreSQL's tables, and the rules that change them. */
@NullMarked
package dev.sluice.ledger;

import org.jspecify.annotations.NullMarked;
