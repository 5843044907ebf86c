package io.github.flinkdirty;

import io.github.flinkdirty.internal.flink.TaskContext;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The subtask that a collector works for. Only the library creates and extends it. */
public abstract class CollectorContext {

    final TaskContext task;
    private final Supplier<@Nullable String> limitReached;

    CollectorContext(TaskContext task, Supplier<@Nullable String> limitReached) {
        this.task = task;
        this.limitReached = limitReached;
    }

    /** Flink's id of the job. */
    public final String getJobId() {
        return task.jobId();
    }

    /** The name of the job. */
    public final String getJobName() {
        return task.jobName();
    }

    /** The name of the operator. */
    public final String getOperatorName() {
        return task.operatorName();
    }

    /** The index of the subtask, from 0. */
    public final int getSubtask() {
        return task.subtask();
    }

    /** The limit on which this subtask stops the job, once there is one. It quotes no record. */
    public final Optional<String> getLimitReached() {
        return Optional.ofNullable(limitReached.get());
    }
}
