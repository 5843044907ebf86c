/** Guards for the interfaces that only Flink 1.19 and 1.20 have. */
@NullMarked
package io.github.flinkdirty.flink1;

import org.jspecify.annotations.NullMarked;
