/** Reads from an exception whether it speaks of a record or of the surroundings. */
@NullMarked
package io.github.flinkdirty.internal.blame;

import org.jspecify.annotations.NullMarked;
