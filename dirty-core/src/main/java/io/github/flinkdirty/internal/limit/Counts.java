package io.github.flinkdirty.internal.limit;

import java.util.HashMap;
import java.util.Map;
import org.apache.flink.annotation.Internal;

/** What a subtask's limits keep in a checkpoint. */
@Internal
public final class Counts {

    public static final Counts ZERO = new Counts(Tally.ZERO, Map.of());

    public final Tally total;

    /** The records within the window, by the wall-clock time at which their bucket starts. */
    public final Map<Long, Tally> buckets;

    public Counts(Tally total, Map<Long, Tally> buckets) {
        this.total = total;
        this.buckets = Map.copyOf(buckets);
    }

    public Counts plus(Counts other) {
        Map<Long, Tally> merged = new HashMap<>(buckets);
        other.buckets.forEach((start, tally) -> merged.merge(start, tally, Tally::plus));
        return new Counts(total.plus(other.total), merged);
    }
}
