package io.github.flinkdirty;

import io.github.flinkdirty.history.Writer;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.UserCodeClassLoader;
import org.jspecify.annotations.Nullable;

/** The subtask that a collector works for. Only the library creates it. */
@PublicEvolving
public class CollectorContext {

    private final Writer writer;
    private final MetricGroup metrics;
    private final UserCodeClassLoader userCode;
    private final Supplier<@Nullable String> limitReached;

    CollectorContext(
            Writer writer,
            MetricGroup metrics,
            UserCodeClassLoader userCode,
            Supplier<@Nullable String> limitReached) {
        this.writer = writer;
        this.metrics = metrics;
        this.userCode = userCode;
        this.limitReached = limitReached;
    }

    /** Flink's id of the job. */
    public final String getJobId() {
        return writer.getJobId();
    }

    /** The name of the job. */
    public final String getJobName() {
        return writer.getJobName();
    }

    /** The name of the operator. */
    public final String getOperatorName() {
        return writer.getOperatorName();
    }

    /** The index of the subtask, from 0. */
    public final int getSubtask() {
        return writer.getSubtask();
    }

    /** This open of the subtask, and whom it succeeds: what a store needs to show a record once. */
    public final Writer getWriter() {
        return writer;
    }

    /**
     * The group of this collector. Register a metric once: a reconnect calls {@code open} again.
     */
    public final MetricGroup getMetricGroup() {
        return metrics;
    }

    /** The job's class loader, which takes hooks for what must be released with it. */
    public final UserCodeClassLoader getUserCodeClassLoader() {
        return userCode;
    }

    /** The limit on which this subtask stops the job, once there is one. It quotes no record. */
    public final Optional<String> getLimitReached() {
        return Optional.ofNullable(limitReached.get());
    }
}
