/** Who wrote which entries, and which of them a restart has collected again. Runs without Flink. */
@NullMarked
package io.github.flinkdirty.history;

import org.jspecify.annotations.NullMarked;
