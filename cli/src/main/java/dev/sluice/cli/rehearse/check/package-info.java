/**
 * The guarantees as checks of what clients were told against the books. They use only the JDK, so a
 * fault in Sluice's rules cannot also blind them.
 */
@NullMarked
package dev.sluice.cli.rehearse.check;

import org.jspecify.annotations.NullMarked;
