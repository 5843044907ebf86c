package io.github.flinkdirty.history;

import java.util.List;
import java.util.OptionalLong;

/** One life of one subtask. It has a writer for each manager in its operator, so mostly one. */
final class Attempt {

    final Run run;
    final List<Writer> writers;
    final int subtask;
    final int parallelism;
    final int number;
    final long openMillis;

    /** Empty if records do not come again; then it replaces nobody. */
    final OptionalLong restored;

    /**
     * The place of its execution graph in the run. A new JobMaster counts attempts from 0 again.
     */
    final int graph;

    Attempt(Run run, List<Writer> writers, int graph) {
        this.run = run;
        this.writers = writers;
        this.graph = graph;
        Writer any = writers.get(0);
        subtask = any.getSubtask();
        parallelism = any.getParallelism();
        number = any.getAttempt();
        openMillis = writers.stream().mapToLong(Attempt::openMillisOf).min().orElseThrow();
        restored = writers.stream().flatMapToLong(w -> w.getRestoredCheckpointId().stream()).max();
    }

    static long openMillisOf(Writer writer) {
        return WriterIds.millisOf(writer.getId());
    }

    /** Not by the clock alone, or a zombie that opens late would replace its successor. */
    static int compare(Attempt one, Attempt other) {
        return one.graph != other.graph
                ? Integer.compare(one.graph, other.graph)
                : Integer.compare(one.number, other.number);
    }
}
