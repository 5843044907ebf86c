/** The connector {@code dirty-jdbc}: the isolating sink for MySQL tables. */
@NullMarked
package io.github.flinkdirty.sql.internal.jdbc;

import org.jspecify.annotations.NullMarked;
