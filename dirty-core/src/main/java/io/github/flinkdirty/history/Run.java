package io.github.flinkdirty.history;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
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
        Map<String, Long> graphs = new HashMap<>();
        long active = 0;
        for (Writer writer : writers) {
            long opened = Attempt.openMillisOf(writer);
            graphs.merge(writer.getGraphId(), opened, Math::min);
            active = Math.max(active, Math.max(opened, lastEntryMillis.getOrDefault(writer, 0L)));
        }
        startMillis = Collections.min(graphs.values());
        activeMillis = active;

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
            attempts.add(
                    new Attempt(
                            this,
                            together,
                            requireNonNull(graphs.get(together.get(0).getGraphId()))));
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

    /** The attempts of each subtask that the heir {@linkplain Attempt#covers covers}. */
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
