/** Sends stored entries through a job again, from any collector that has a store. */
@NullMarked
package io.github.flinkdirty.replay;

import org.jspecify.annotations.NullMarked;
