/** What every role needs in order to run: settings, keys, loops, metrics and HTTP serving. */
@NullMarked
package dev.sluice.common.runtime;

import org.jspecify.annotations.NullMarked;
