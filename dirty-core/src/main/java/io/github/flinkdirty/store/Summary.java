package io.github.flinkdirty.store;

import static java.util.stream.Collectors.toList;

import io.github.flinkdirty.entry.DirtyDataEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/**
 * The counts of some entries: in all, by job, by the way they failed, and over time. Immutable.
 *
 * <p>Field names may come from the data, so it tells at most 10,000 failures and 10,000 jobs apart.
 * The total always counts every entry.
 */
@PublicEvolving
public final class Summary {

    private final long startMillis;
    private final long stepMillis;
    private final Tally total;
    private final List<Tally> failures;
    private final List<Tally> jobs;
    private final List<Stop> stops;

    private Summary(Builder builder) {
        startMillis = builder.startMillis;
        stepMillis = builder.stepMillis;
        total = builder.total;
        failures = descending(builder.failures, Comparator.comparingLong(Tally::getCount));
        jobs = descending(builder.jobs, Comparator.comparing(Tally::getLastTime));
        List<Stop> shown = new ArrayList<>(builder.stops.values());
        shown.removeIf(stop -> !builder.ofOneJob && !builder.jobs.containsKey(stop.jobId));
        Collections.reverse(shown);
        stops = List.copyOf(shown);
    }

    /**
     * Starts a summary whose timeline covers the times from {@code first} to {@code last}, as far
     * as the filter lets them in. An entry outside them counts in the nearest step.
     */
    public static Builder builder(EntryFilter filter, Instant first, Instant last, int maxSteps) {
        return new Builder(filter, first, last, maxSteps);
    }

    /** Where the first step of the timeline begins: at a round time in UTC. */
    public Instant getStart() {
        return Instant.ofEpochMilli(startMillis);
    }

    /** The length of a step of the timeline. */
    public Duration getStep() {
        return Duration.ofMillis(stepMillis);
    }

    /** All entries. */
    public Tally getTotal() {
        return total;
    }

    /**
     * One tally for each operator, stage, field and exception class, the most frequent first. Not
     * for each trace: one fault is reached by several call paths.
     */
    public List<Tally> getFailures() {
        return failures;
    }

    /** One tally for each job id, the most recent first. */
    public List<Tally> getJobs() {
        return jobs;
    }

    /** The jobs that have failed on a limit, the most recently started first. */
    public List<Stop> getStops() {
        return stops;
    }

    private static List<Tally> descending(Map<?, Tally> tallies, Comparator<Tally> order) {
        return List.copyOf(tallies.values().stream().sorted(order.reversed()).collect(toList()));
    }

    /** A job has failed on a dirty limit. */
    public static final class Stop {

        private final String jobId;
        private final String jobName;
        private final @Nullable String reason;
        private final @Nullable String entryId;

        /** Takes what the getters return. */
        public Stop(
                String jobId, String jobName, @Nullable String reason, @Nullable String entryId) {
            this.jobId = jobId;
            this.jobName = jobName;
            this.reason = reason;
            this.entryId = entryId;
        }

        /** Flink's id of the job. */
        public String getJobId() {
            return jobId;
        }

        /** The name of the job. */
        public String getJobName() {
            return jobName;
        }

        /** Nothing if the task ended before it could store the reason. */
        public Optional<String> getReason() {
            return Optional.ofNullable(reason);
        }

        /** The entry that reached the limit. A share can pass its limit without one. */
        public Optional<String> getEntryId() {
            return Optional.ofNullable(entryId);
        }

        /** Several subtasks may report one stop. The first that names an entry says most. */
        private Stop merge(Stop other) {
            boolean keep = entryId != null || other.entryId == null;
            Stop better = keep ? this : other;
            Stop worse = keep ? other : this;
            return new Stop(
                    jobId,
                    jobName,
                    better.reason != null ? better.reason : worse.reason,
                    better.entryId);
        }
    }

    /** Counts what a store hands it. Several threads may add at once, until it is built. */
    public static final class Builder {

        private static final int MAX_KEYS = 10_000;
        private static final List<Duration> STEPS =
                Stream.of(
                                "PT1S", "PT2S", "PT5S", "PT15S", "PT30S", "PT1M", "PT2M", "PT5M",
                                "PT15M", "PT30M", "PT1H", "PT2H", "PT3H", "PT6H", "PT12H", "P1D",
                                "P2D", "P7D")
                        .map(Duration::parse)
                        .collect(toList());

        private final boolean ofOneJob;
        private final long startMillis;
        private final long stepMillis;
        private final int steps;
        private final Tally total;
        private final Map<List<@Nullable String>, Tally> failures = new LinkedHashMap<>();
        private final Map<String, Tally> jobs = new LinkedHashMap<>();
        private final Map<String, Stop> stops = new LinkedHashMap<>();
        private boolean built;

        private Builder(EntryFilter filter, Instant first, Instant last, int maxSteps) {
            if (maxSteps < 1) {
                throw new IllegalArgumentException("A timeline needs at least one step.");
            }
            Instant start = filter.getSince().filter(first::isBefore).orElse(first);
            Instant end = filter.getUntil().filter(last::isAfter).orElse(last);
            long from = start.isAfter(end) ? 0 : start.toEpochMilli();
            long to = start.isAfter(end) ? 0 : end.toEpochMilli();
            long step = 0;
            for (int i = 0; step == 0 || to / step - from / step >= maxSteps; i++) {
                step = i < STEPS.size() ? STEPS.get(i).toMillis() : 2 * step;
            }
            ofOneJob = filter.getJob().isPresent();
            startMillis = from / step * step;
            stepMillis = step;
            steps = (int) (to / step - from / step + 1);
            total = new Tally(DirtyDataEntry.builder().build(), steps);
        }

        /** The length of a step. Steps begin at its multiples, counted from 1970. */
        public Duration getStep() {
            return Duration.ofMillis(stepMillis);
        }

        /** Counts one entry, which the store has selected. An outline of it is enough. */
        public Builder add(StoredEntry entry) {
            return add(entry, 1, entry.getEntry().getCreateTime());
        }

        /**
         * Counts entries of one step that have the job, operator, stage, field, exception class and
         * status of the latest of them. It is for a store that can group.
         */
        public synchronized Builder add(StoredEntry latest, long count, Instant first) {
            if (built) {
                throw new IllegalStateException("The summary has been built.");
            }
            DirtyDataEntry entry = latest.getEntry();
            long offset = (first.toEpochMilli() - startMillis) / stepMillis;
            int step = (int) Math.max(0, Math.min(steps - 1, offset));
            List<@Nullable String> failure =
                    Arrays.asList(
                            entry.getOperatorName(),
                            entry.getStage(),
                            entry.getFieldName(),
                            entry.getCause().getExceptionClass());
            total.add(latest, count, first, step);
            tallyOf(failures, failure, entry).ifPresent(t -> t.add(latest, count, first, step));
            tallyOf(jobs, entry.getJobId(), entry)
                    .ifPresent(t -> t.add(latest, count, first, step));
            return this;
        }

        /**
         * Notes that a writer of the filter's job and operator has reached a limit. Add the oldest
         * writer first. The stop shows if the filter names a job, or entries of its job are
         * counted.
         */
        public synchronized Builder add(Stop stop) {
            stops.merge(stop.jobId, stop, Stop::merge);
            return this;
        }

        /** Returns the summary. */
        public synchronized Summary build() {
            built = true;
            return new Summary(this);
        }

        private <K> Optional<Tally> tallyOf(Map<K, Tally> tallies, K key, DirtyDataEntry entry) {
            return Optional.ofNullable(
                    tallies.size() < MAX_KEYS
                            ? tallies.computeIfAbsent(key, unused -> new Tally(entry, steps))
                            : tallies.get(key));
        }
    }
}
