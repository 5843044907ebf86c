/** Cutting, escaping and redacting text, for collectors and stores. Free of Flink classes. */
@NullMarked
package io.github.flinkdirty.text;

import org.jspecify.annotations.NullMarked;
