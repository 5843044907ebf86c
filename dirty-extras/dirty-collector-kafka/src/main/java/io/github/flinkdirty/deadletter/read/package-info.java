/** Reads the topic of the Kafka collector in a job. */
@NullMarked
package io.github.flinkdirty.deadletter.read;

import org.jspecify.annotations.NullMarked;
