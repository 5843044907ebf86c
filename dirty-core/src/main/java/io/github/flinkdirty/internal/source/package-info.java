/**
 * Parses inside a source, where watermarks are made for each partition, and collects in the next
 * operator, which has state. Not API.
 */
@NullMarked
package io.github.flinkdirty.internal.source;

import org.jspecify.annotations.NullMarked;
