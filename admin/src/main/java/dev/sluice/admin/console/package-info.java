/** The operators' console: static pages that call the admin API from the browser. */
@NullMarked
package dev.sluice.admin.console;

import org.jspecify.annotations.NullMarked;
