package io.github.flinkdirty;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.history.Writer;
import io.github.flinkdirty.internal.flink.RunKeys;
import io.github.flinkdirty.internal.flink.TaskContext;
import io.github.flinkdirty.internal.limit.Counts;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Where a subtask starts: its counts, and its place in the history of its job. */
final class Recovery {

    final Writer writer;
    final OptionalLong restoredFrom;
    final Counts counts;
    final long failed;
    private final long jobKeySince;

    private Recovery(
            Writer writer,
            long jobKeySince,
            OptionalLong restoredFrom,
            Counts counts,
            long failed) {
        this.writer = writer;
        this.jobKeySince = jobKeySince;
        this.restoredFrom = restoredFrom;
        this.counts = counts;
        this.failed = failed;
    }

    /** For a manager whose connector does not forward state: it shares a key with no one. */
    static Recovery stateless(TaskContext task, Instant created) {
        return new Recovery(
                writerOf(task, created).build(), 0, OptionalLong.empty(), Counts.ZERO, 0);
    }

    /**
     * A rescale gives a subtask any number of states. With none it starts a job key of its own, and
     * its run links that to the old one.
     */
    static Recovery from(
            DirtyConfig config,
            TaskContext task,
            Instant created,
            OptionalLong restoredFrom,
            Collection<DirtyState> states) {
        String runKey = RunKeys.of(task, config.getOptional(RunKeys.SUBMISSION_ID));
        Counts counts = Counts.ZERO;
        long failed = 0;
        for (DirtyState state : states) {
            if (state.runKey.equals(runKey) || !config.get(DirtyOptions.LIMIT_RESET_ON_RESUME)) {
                counts = counts.plus(state.counts);
                failed += state.failed;
            }
        }

        Optional<DirtyState> oldestKey =
                states.stream().min(Comparator.comparingLong(state -> state.jobKeySince));
        Writer.Builder writer =
                writerOf(task, created)
                        .keys(
                                oldestKey
                                        .map(state -> state.jobKey)
                                        .or(() -> RunKeys.ofSavepoint(task, restoredFrom))
                                        .orElse(runKey),
                                runKey);
        if (restoredFrom.isPresent() || task.restartRereadsInput()) {
            writer.restored(restoredFrom.orElse(0));
        }
        states.stream()
                .max(Comparator.comparingLong(state -> state.checkpointId))
                .ifPresent(
                        newest ->
                                writer.origin(
                                        newest.runKey, newest.checkpointId, parentsIn(states)));
        return new Recovery(
                writer.build(),
                oldestKey.map(state -> state.jobKeySince).orElse(restoredFrom.orElse(0)),
                restoredFrom,
                counts,
                failed);
    }

    DirtyState next(long checkpointId, long failedNow, Counts countsNow) {
        return new DirtyState(
                writer.getJobKey(),
                jobKeySince,
                writer.getRunKey(),
                writer.getId(),
                checkpointId,
                failedNow,
                countsNow);
    }

    private static List<String> parentsIn(Collection<DirtyState> states) {
        return states.stream()
                .map(state -> state.writerId)
                .filter(id -> !id.isEmpty())
                .collect(Collectors.toList());
    }

    private static Writer.Builder writerOf(TaskContext task, Instant created) {
        return Writer.builder(created)
                .job(task.jobId(), task.jobName())
                .operator(task.operatorId(), task.operatorName())
                .subtask(task.subtask(), task.parallelism())
                .attempt(task.executionGraphId(), task.attempt());
    }
}
