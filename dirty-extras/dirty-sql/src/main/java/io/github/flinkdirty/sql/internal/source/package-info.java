/**
 * The connector {@code dirty}: another connector reads bytes, and a guarded operator parses them.
 */
@NullMarked
package io.github.flinkdirty.sql.internal.source;

import org.jspecify.annotations.NullMarked;
