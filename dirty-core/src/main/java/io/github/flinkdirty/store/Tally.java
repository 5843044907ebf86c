package io.github.flinkdirty.store;

import static java.util.stream.Collectors.toUnmodifiableList;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.store.StoredEntry.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/**
 * One row of a {@link Summary}. Its names are those of its first entry, so only the ones that the
 * row is grouped by hold for all.
 */
@PublicEvolving
public final class Tally {

    private static final int MAX_SAMPLES = 3;

    private final String jobId;
    private final String jobName;
    private final String operatorName;
    private final @Nullable String stage;
    private final @Nullable String fieldName;
    private final String exceptionClass;

    private final Map<Status, Long> perStatus = new EnumMap<>(Status.class);
    private final long[] perStep;
    private final List<Map.Entry<Instant, String>> latest = new ArrayList<>();
    private Instant first = Instant.MAX;

    Tally(DirtyDataEntry entry, int steps) {
        jobId = entry.getJobId();
        jobName = entry.getJobName();
        operatorName = entry.getOperatorName();
        stage = entry.getStage();
        fieldName = entry.getFieldName();
        exceptionClass = entry.getCause().getExceptionClass();
        perStep = new long[steps];
    }

    void add(StoredEntry last, long count, Instant from, int step) {
        perStatus.merge(last.getStatus(), count, Long::sum);
        perStep[step] += count;
        first = from.isBefore(first) ? from : first;

        Instant time = last.getEntry().getCreateTime();
        int rank = 0;
        while (rank < latest.size() && latest.get(rank).getKey().isAfter(time)) {
            rank++;
        }
        latest.add(rank, Map.entry(time, last.getId()));
        if (latest.size() > MAX_SAMPLES) {
            latest.remove(MAX_SAMPLES);
        }
    }

    /** Flink's id of the job. */
    public String getJobId() {
        return jobId;
    }

    /** The name of the job. */
    public String getJobName() {
        return jobName;
    }

    /** The name of the operator. */
    public String getOperatorName() {
        return operatorName;
    }

    /** The stage, if it is known. */
    public @Nullable String getStage() {
        return stage;
    }

    /** The field at fault, if it is known. */
    public @Nullable String getFieldName() {
        return fieldName;
    }

    /** The class of the innermost exception. */
    public String getExceptionClass() {
        return exceptionClass;
    }

    /** How many entries. */
    public long getCount() {
        return Arrays.stream(perStep).sum();
    }

    /** How many of them have this status. */
    public long getCount(Status status) {
        return perStatus.getOrDefault(status, 0L);
    }

    /** How many entries fall into each step of the timeline. */
    public List<Long> getTimeline() {
        return Arrays.stream(perStep).boxed().collect(toUnmodifiableList());
    }

    /** The time of the oldest entry; {@link Instant#MAX} without entries. */
    public Instant getFirstTime() {
        return first;
    }

    /** The time of the newest entry; {@link Instant#MIN} without entries. */
    public Instant getLastTime() {
        return latest.isEmpty() ? Instant.MIN : latest.get(0).getKey();
    }

    /** The ids of up to three recent entries, the newest first. */
    public List<String> getSampleIds() {
        return latest.stream().map(Map.Entry::getValue).collect(toUnmodifiableList());
    }
}
