package io.github.flinkdirty.internal.retry;

import io.github.flinkdirty.internal.blame.Sign;
import io.github.flinkdirty.internal.blame.Signs;
import java.util.Set;
import org.apache.flink.annotation.Internal;

/** The failures that speak of the surroundings rather than of a record. */
@Internal
public final class Infrastructure {

    private Infrastructure() {}

    /** A failure that may pass if the same thing is tried again. */
    public static boolean isTransient(Throwable error) {
        return Signs.of(error).contains(Sign.OUTAGE);
    }

    /** A failure that a parser does not take for bad data unless a user's classifier says so. */
    public static boolean isSuspect(Throwable error) {
        Set<Sign> signs = Signs.of(error);
        signs.remove(Sign.NONE);
        signs.remove(Sign.PLAIN_IO);
        return !signs.isEmpty();
    }
}
