/** Reads Kafka under a guard. */
@NullMarked
package io.github.flinkdirty.kafka;

import org.jspecify.annotations.NullMarked;
