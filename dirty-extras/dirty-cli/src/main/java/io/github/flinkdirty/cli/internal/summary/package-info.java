/** Counts of entries by job, by what failed, and over time. */
@NullMarked
package io.github.flinkdirty.cli.internal.summary;

import org.jspecify.annotations.NullMarked;
