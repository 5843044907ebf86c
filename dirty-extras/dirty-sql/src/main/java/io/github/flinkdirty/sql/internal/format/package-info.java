/** The format {@code dirty}: a guard inside the source, which keeps its own watermarks. */
@NullMarked
package io.github.flinkdirty.sql.internal.format;

import org.jspecify.annotations.NullMarked;
