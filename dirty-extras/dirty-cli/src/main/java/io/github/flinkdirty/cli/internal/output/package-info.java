/** Text, JSON, CSV and HTML. Stored text is hostile, and each format escapes it in its own way. */
@NullMarked
package io.github.flinkdirty.cli.internal.output;

import org.jspecify.annotations.NullMarked;
