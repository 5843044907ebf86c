/** What the Kafka collector and the reader of its topic share. */
@NullMarked
package io.github.flinkdirty.deadletter.internal;

import org.jspecify.annotations.NullMarked;
