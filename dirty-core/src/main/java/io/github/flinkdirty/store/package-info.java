/**
 * The reading side of a collector. The command line, the report and a replay know only {@link
 * io.github.flinkdirty.store.EntryStore}. A store that is opened by URL needs no Flink at run time.
 */
@NullMarked
package io.github.flinkdirty.store;

import org.jspecify.annotations.NullMarked;
