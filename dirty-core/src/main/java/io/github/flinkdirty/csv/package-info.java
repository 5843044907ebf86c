/** Cuts CSV files into records, for parsing under a guard. */
@NullMarked
package io.github.flinkdirty.csv;

import org.jspecify.annotations.NullMarked;
