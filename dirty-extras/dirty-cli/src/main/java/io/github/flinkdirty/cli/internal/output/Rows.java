package io.github.flinkdirty.cli.internal.output;

import io.github.flinkdirty.store.Summary;
import io.github.flinkdirty.store.Tally;
import java.util.List;

/** The part of a summary's table that is shown. */
final class Rows {

    private Rows() {}

    static <T> List<T> first(List<T> rows, int limit) {
        return rows.subList(0, Math.min(limit, rows.size()));
    }

    /** How many entries the given rows leave out. */
    static long notIn(Summary summary, List<Tally> rows) {
        return summary.getTotal().getCount() - rows.stream().mapToLong(Tally::getCount).sum();
    }
}
