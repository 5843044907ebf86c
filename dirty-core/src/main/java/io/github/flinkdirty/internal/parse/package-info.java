/** Runs a deserialization schema so that no message harms another. Not API. */
@NullMarked
package io.github.flinkdirty.internal.parse;

import org.jspecify.annotations.NullMarked;
