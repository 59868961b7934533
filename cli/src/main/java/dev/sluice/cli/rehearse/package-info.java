/**
 * Runs a flash sale against a deployment, and holds what its clients were told against the stores.
 */
@NullMarked
package dev.sluice.cli.rehearse;

import org.jspecify.annotations.NullMarked;
