/** Reads and changes stored entries, in our tables or in a ChunJun table. */
@NullMarked
package io.github.flinkdirty.cli.internal.store;

import org.jspecify.annotations.NullMarked;
