/** Reads files as records of bytes. Not API. */
@NullMarked
package io.github.flinkdirty.sql.internal.file;

import org.jspecify.annotations.NullMarked;
