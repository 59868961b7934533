/** Gates: each lane's replica in Redis, and the scripts that change it. */
@NullMarked
package dev.sluice.reserver;

import org.jspecify.annotations.NullMarked;
