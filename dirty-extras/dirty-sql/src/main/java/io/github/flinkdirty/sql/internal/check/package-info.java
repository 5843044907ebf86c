/** Stock formats, and what makes their messages bad besides an exception. Not API. */
@NullMarked
package io.github.flinkdirty.sql.internal.check;

import org.jspecify.annotations.NullMarked;
