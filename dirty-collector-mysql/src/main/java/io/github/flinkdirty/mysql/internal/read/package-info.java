/** The reading side of the tables, as an EntryStore. It runs without Flink. Not API. */
@NullMarked
package io.github.flinkdirty.mysql.internal.read;

import org.jspecify.annotations.NullMarked;
