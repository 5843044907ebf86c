/** Stores dirty records in a Kafka topic, as dead letters. */
@NullMarked
package io.github.flinkdirty.deadletter;

import org.jspecify.annotations.NullMarked;
