package io.github.flinkdirty.cli.internal.summary;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * The counts of the selected entries. Field names may come from the data, so it tells at most
 * 10,000 failures and 10,000 jobs apart; the total always counts every entry.
 */
public final class Summary {

    private static final int MAX_KEYS = 10_000;

    public final Timeline timeline;
    public final Tally all;

    private final Map<Failure, Tally> failures = new LinkedHashMap<>();
    private final Map<String, Tally> jobs = new LinkedHashMap<>();
    private final Map<String, String> jobNames = new HashMap<>();
    private final Map<String, Stop> stops = new LinkedHashMap<>();

    public Summary(Timeline timeline) {
        this.timeline = timeline;
        this.all = new Tally(timeline);
    }

    /** Several scans may call it at once. */
    public synchronized void add(String jobId, String jobName, Failure failure, Slice slice) {
        int step = timeline.stepOf(slice.firstMillis);
        all.add(slice, step);
        addTo(failures, failure, slice, step);
        if (addTo(jobs, jobId, slice, step)) {
            jobNames.put(jobId, jobName);
        }
    }

    public void addStop(Stop stop) {
        stops.merge(stop.jobId, stop, Stop::merge);
    }

    public boolean hasJob(String jobId) {
        return jobs.containsKey(jobId);
    }

    public String jobName(String jobId) {
        return jobNames.getOrDefault(jobId, "");
    }

    /** The most frequent first. */
    public List<Map.Entry<Failure, Tally>> failures(int limit) {
        return top(failures, tally -> tally.total, limit);
    }

    /** By id, the most recent first. */
    public List<Map.Entry<String, Tally>> jobs(int limit) {
        return top(jobs, tally -> tally.lastMillis, limit);
    }

    /** The most recently started job first. */
    public List<Stop> stops(int limit) {
        List<Stop> recent = new ArrayList<>(stops.values());
        Collections.reverse(recent);
        return recent.subList(0, Math.min(limit, recent.size()));
    }

    /** How many entries the given rows leave out. */
    public long notIn(List<? extends Map.Entry<?, Tally>> rows) {
        return all.total - rows.stream().mapToLong(row -> row.getValue().total).sum();
    }

    private <K> boolean addTo(Map<K, Tally> tallies, K key, Slice slice, int step) {
        boolean hasRoom = tallies.size() < MAX_KEYS || tallies.containsKey(key);
        if (hasRoom) {
            tallies.computeIfAbsent(key, unused -> new Tally(timeline)).add(slice, step);
        }
        return hasRoom;
    }

    private static <K> List<Map.Entry<K, Tally>> top(
            Map<K, Tally> tallies, ToLongFunction<Tally> rank, int limit) {
        return tallies.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.comparingLong(rank).reversed()))
                .limit(limit)
                .collect(Collectors.toList());
    }
}
