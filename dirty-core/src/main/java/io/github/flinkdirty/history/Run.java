package io.github.flinkdirty.history;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The attempts of one operator in one submission of a job. */
final class Run {

    /** Oldest first. */
    final List<Attempt> attempts = new ArrayList<>();

    /** Oldest first, for each index of a subtask. */
    final NavigableMap<Integer, List<Attempt>> bySubtask = new TreeMap<>();

    final long startMillis;

    /** When it last opened a subtask or collected a record. */
    final long activeMillis;

    Run(List<Writer> writers, Map<Writer, Long> lastEntryMillis) {
        startMillis = writers.stream().mapToLong(Attempt::openMillisOf).min().orElseThrow();
        activeMillis =
                writers.stream()
                        .mapToLong(
                                w ->
                                        Math.max(
                                                Attempt.openMillisOf(w),
                                                lastEntryMillis.getOrDefault(w, 0L)))
                        .max()
                        .orElseThrow();

        // Checkpoints order the graphs where they can, as the clocks of two machines may differ.
        List<String> graphs =
                writers.stream()
                        .sorted(
                                Comparator.comparingLong(
                                                (Writer w) -> w.getRestoredCheckpointId().orElse(0))
                                        .thenComparing(Writer::getId))
                        .map(Writer::getGraphId)
                        .distinct()
                        .collect(Collectors.toList());
        for (List<Writer> together :
                writers.stream()
                        .collect(
                                Collectors.groupingBy(
                                        w ->
                                                List.of(
                                                        w.getGraphId(),
                                                        w.getSubtask(),
                                                        w.getAttempt())))
                        .values()) {
            attempts.add(new Attempt(this, together, graphs.indexOf(together.get(0).getGraphId())));
        }
        attempts.sort(Attempt::compare);
        for (Attempt attempt : attempts) {
            bySubtask.computeIfAbsent(attempt.subtask, unused -> new ArrayList<>()).add(attempt);
        }
    }

    /** Without the first, if there are later ones: it tells when the run began. */
    Stream<Writer> writersBefore(long millis) {
        List<Writer> all =
                attempts.stream()
                        .flatMap(attempt -> attempt.writers.stream())
                        .sorted(Comparator.comparing(Writer::getId))
                        .collect(Collectors.toList());
        boolean goesOn = Attempt.openMillisOf(all.get(all.size() - 1)) >= millis;
        return all.stream()
                .skip(goesOn ? 1 : 0)
                .filter(writer -> Attempt.openMillisOf(writer) < millis);
    }

    /**
     * The attempts of each subtask that the heir answers for. Each subtask of the past has one heir
     * at any parallelism, so nothing is hidden on behalf of a subtask that has not opened yet.
     */
    List<List<Attempt>> subtasksCoveredBy(Attempt heir) {
        List<List<Attempt>> covered = new ArrayList<>();
        for (int index = heir.subtask; index <= bySubtask.lastKey(); index += heir.parallelism) {
            List<Attempt> subtask = bySubtask.get(index);
            if (subtask != null) {
                covered.add(subtask);
            }
        }
        return covered;
    }
}
