package io.github.flinkdirty.cli.internal.summary;

import io.github.flinkdirty.mysql.internal.read.Condition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** The sum of some slices. */
public final class Tally {

    private static final int MAX_SAMPLES = 3;

    public long total;
    public long open;
    public long replayed;
    public long discarded;
    public long firstMillis = Long.MAX_VALUE;
    public long lastMillis = Long.MIN_VALUE;
    public final long[] perStep;

    private final List<Slice> latest = new ArrayList<>();

    Tally(Timeline timeline) {
        perStep = new long[timeline.steps];
    }

    void add(Slice slice, int step) {
        total += slice.count;
        open += slice.status.equals("open") ? slice.count : 0;
        replayed += slice.status.equals("replayed") ? slice.count : 0;
        discarded += slice.status.equals("discarded") ? slice.count : 0;
        firstMillis = Math.min(firstMillis, slice.firstMillis);
        lastMillis = Math.max(lastMillis, slice.lastMillis);
        perStep[step] += slice.count;

        latest.add(slice);
        latest.sort(Comparator.comparingLong((Slice kept) -> kept.lastMillis).reversed());
        latest.subList(Math.min(MAX_SAMPLES, latest.size()), latest.size()).clear();
    }

    /** Pointers to one to three recent entries, the latest first. */
    public List<Condition> samples() {
        return latest.stream().map(slice -> slice.latest).collect(Collectors.toList());
    }

    public long peak() {
        return Arrays.stream(perStep).max().orElse(0);
    }
}
