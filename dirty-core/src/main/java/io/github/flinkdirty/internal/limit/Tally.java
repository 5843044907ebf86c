package io.github.flinkdirty.internal.limit;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** How many records were seen, and how many of them were dirty. */
@Internal
public final class Tally implements Serializable {

    public static final Tally ZERO = new Tally(0, 0);

    private static final long serialVersionUID = 1L;

    public final long seen;
    public final long dirty;

    public Tally(long seen, long dirty) {
        this.seen = seen;
        this.dirty = dirty;
    }

    Tally plus(Tally other) {
        return new Tally(seen + other.seen, dirty + other.dirty);
    }

    Tally minus(Tally other) {
        return new Tally(seen - other.seen, dirty - other.dirty);
    }

    boolean exceeds(@Nullable BigDecimal share, long minSample) {
        return share != null
                && seen >= minSample
                && BigDecimal.valueOf(dirty).compareTo(share.multiply(BigDecimal.valueOf(seen)))
                        > 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Tally
                && seen == ((Tally) other).seen
                && dirty == ((Tally) other).dirty;
    }

    @Override
    public int hashCode() {
        return Objects.hash(seen, dirty);
    }

    @Override
    public String toString() {
        return dirty + " of " + seen;
    }
}
