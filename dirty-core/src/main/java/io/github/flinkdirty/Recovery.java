package io.github.flinkdirty;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.internal.flink.Lineage;
import io.github.flinkdirty.internal.flink.RunKeys;
import io.github.flinkdirty.internal.flink.TaskContext;
import io.github.flinkdirty.internal.limit.Counts;
import java.util.Collection;
import java.util.OptionalLong;

/** Where a subtask starts: its counts, and its place in the history of its job. */
final class Recovery {

    final Lineage lineage;
    final OptionalLong restoredFrom;
    final Counts counts;
    final long failed;
    private final long jobKeySince;

    private Recovery(
            Lineage lineage,
            long jobKeySince,
            OptionalLong restoredFrom,
            Counts counts,
            long failed) {
        this.lineage = lineage;
        this.jobKeySince = jobKeySince;
        this.restoredFrom = restoredFrom;
        this.counts = counts;
        this.failed = failed;
    }

    /** For a manager whose connector does not forward state. */
    static Recovery stateless() {
        return new Recovery(Lineage.untracked(), 0, OptionalLong.empty(), Counts.ZERO, 0);
    }

    /**
     * A rescale gives a subtask any number of states. With none it starts a job key of its own; the
     * subtasks that hold the old key see to the entries of earlier runs.
     */
    static Recovery from(
            DirtyConfig config,
            TaskContext task,
            OptionalLong restoredFrom,
            Collection<DirtyState> states) {
        String runKey = RunKeys.of(task, config.getOptional(RunKeys.SUBMISSION_ID));
        String jobKey = runKey;
        long jobKeySince = restoredFrom.orElse(0);
        String resumedRunKey = null;
        Counts counts = Counts.ZERO;
        long failed = 0;
        for (DirtyState state : states) {
            if (state.jobKeySince < jobKeySince) {
                jobKey = state.jobKey;
                jobKeySince = state.jobKeySince;
            }
            boolean resumed = !state.runKey.equals(runKey);
            if (resumed) {
                resumedRunKey = state.runKey;
            }
            if (!resumed || !config.get(DirtyOptions.LIMIT_RESET_ON_RESUME)) {
                counts = counts.plus(state.counts);
                failed += state.failed;
            }
        }

        OptionalLong replayedFrom =
                restoredFrom.isEmpty() && task.restartReplaysInput()
                        ? OptionalLong.of(0)
                        : restoredFrom;
        return new Recovery(
                new Lineage(jobKey, runKey, replayedFrom, resumedRunKey),
                jobKeySince,
                restoredFrom,
                counts,
                failed);
    }

    DirtyState next(long checkpointId, long failedNow, Counts countsNow) {
        return new DirtyState(
                lineage.jobKey(),
                jobKeySince,
                lineage.runKey(),
                checkpointId,
                failedNow,
                countsNow);
    }
}
