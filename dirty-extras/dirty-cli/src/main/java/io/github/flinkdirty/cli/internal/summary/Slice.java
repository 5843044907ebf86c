package io.github.flinkdirty.cli.internal.summary;

import io.github.flinkdirty.mysql.internal.read.Condition;

/** One row of a store's GROUP BY: entries alike in all but their time within one step. */
public final class Slice {

    final String status;
    final long count;
    final long firstMillis;
    final long lastMillis;
    final Condition latest;

    /** {@code latest} leads the store back to the last of these entries. */
    public Slice(String status, long count, long firstMillis, long lastMillis, Condition latest) {
        this.status = status;
        this.count = count;
        this.firstMillis = firstMillis;
        this.lastMillis = lastMillis;
        this.latest = latest;
    }
}
