package io.github.flinkdirty.internal.limit;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.internal.text.Ratio;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import org.apache.flink.util.TimeUtils;
import org.jspecify.annotations.Nullable;

/** The limits that are configured. A negative count, or a null share, is no limit. */
final class Limits implements Serializable {

    private static final long serialVersionUID = 1L;

    final long maxRows;
    final long windowMaxRows;
    final @Nullable BigDecimal maxRatio;
    final @Nullable BigDecimal windowMaxRatio;
    final long minSample;
    final long windowMillis;
    final long intervalMillis;
    final long graceMillis;

    Limits(DirtyConfig config) {
        maxRows = config.get(DirtyOptions.MAX_ROWS);
        windowMaxRows = config.getOptional(DirtyOptions.WINDOW_MAX_ROWS).orElse(-1L);
        maxRatio = config.getOptional(DirtyOptions.MAX_RATIO).flatMap(Ratio::parse).orElse(null);
        windowMaxRatio =
                config.getOptional(DirtyOptions.WINDOW_MAX_RATIO)
                        .flatMap(Ratio::parse)
                        .orElse(null);
        minSample = config.get(DirtyOptions.MIN_SAMPLE);
        windowMillis =
                config.getOptional(DirtyOptions.WINDOW_SIZE).orElse(Duration.ZERO).toMillis();
        intervalMillis = config.get(DirtyOptions.LIMIT_CHECK_INTERVAL).toMillis();
        graceMillis = config.get(DirtyOptions.LIMIT_RESTART_GRACE).toMillis();
    }

    /** Whether some limit is judged on periodic reports, not record by record. */
    boolean hasPeriodicLimit() {
        return maxRatio != null || windowMaxRatio != null || windowMaxRows >= 0;
    }

    boolean hasLimit() {
        return maxRows >= 0 || hasPeriodicLimit();
    }

    /** Where the first dirty record is fatal, no subtask needs the counts of another. */
    boolean needsOtherSubtasks() {
        return maxRows > 1 || hasPeriodicLimit();
    }

    /** The limits that operators share, in a form that is equal exactly if they agree. */
    String shared() {
        return DirtyOptions.MAX_ROWS.key()
                + " "
                + (maxRows < 0 ? -1 : Math.max(1, maxRows))
                + (windowMaxRows < 0
                        ? ""
                        : " and "
                                + DirtyOptions.WINDOW_MAX_ROWS.key()
                                + " "
                                + windowMaxRows
                                + " in "
                                + window());
    }

    String window() {
        return TimeUtils.formatWithHighestUnit(Duration.ofMillis(windowMillis));
    }

    String maxRowsReached(long count) {
        return "The count of dirty records, "
                + count
                + ", has reached "
                + DirtyOptions.MAX_ROWS.key()
                + " = "
                + maxRows
                + (maxRows == 0 ? ". That is the default; raise it, or set -1 for no limit." : ".");
    }
}
