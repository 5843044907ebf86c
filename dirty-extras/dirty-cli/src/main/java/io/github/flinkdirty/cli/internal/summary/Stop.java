package io.github.flinkdirty.cli.internal.summary;

import io.github.flinkdirty.mysql.internal.read.Condition;
import org.jspecify.annotations.Nullable;

/** A job has failed on a dirty limit. */
public final class Stop {

    public final String jobId;
    public final String jobName;

    /** Null if the task ended before it could store the reason. */
    public final @Nullable String reason;

    /** Leads the store to the entry that reached the limit, if one did. */
    public final @Nullable Condition entry;

    public Stop(String jobId, String jobName, @Nullable String reason, @Nullable Condition entry) {
        this.jobId = jobId;
        this.jobName = jobName;
        this.reason = reason;
        this.entry = entry;
    }

    /** Several subtasks may report one stop. The first that names an entry says most. */
    Stop merge(Stop other) {
        Stop better = entry != null || other.entry == null ? this : other;
        Stop worse = better == this ? other : this;
        return new Stop(
                jobId, jobName, better.reason != null ? better.reason : worse.reason, better.entry);
    }
}
