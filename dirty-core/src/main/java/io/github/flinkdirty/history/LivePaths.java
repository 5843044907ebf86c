package io.github.flinkdirty.history;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Walks back from each attempt that nobody has replaced, and notes how much it passes of others.
 */
final class LivePaths {

    private final Family family;
    private final List<Attempt> attempts;
    private final Map<Attempt, Checkpoint> restoredFrom = new HashMap<>();

    private final Map<Attempt, Long> kept = new HashMap<>();
    private final Deque<Attempt> toVisit = new ArrayDeque<>();
    private final Set<Checkpoint> holesSeen = new HashSet<>();

    LivePaths(Family family) {
        this.family = family;
        this.attempts = family.attempts();
        for (List<Attempt> heirs :
                attempts.stream()
                        .filter(attempt -> attempt.restored.isPresent())
                        .collect(Collectors.groupingBy(heir -> List.of(heir.run, heir.restored)))
                        .values()) {
            Checkpoint checkpoint = new Checkpoint(heirs, family);
            heirs.forEach(heir -> restoredFrom.put(heir, checkpoint));
        }
    }

    /** By the id of each writer. */
    Map<String, Long> cutoffs() {
        tips().forEach(tip -> keep(tip, History.NO_CUTOFF));
        while (!toVisit.isEmpty()) {
            keepParentsOf(toVisit.remove());
        }
        Map<String, Long> cutoffs = new HashMap<>();
        family.attemptsByWriter.forEach(
                (writer, attempt) -> cutoffs.put(writer, kept.getOrDefault(attempt, 0L)));
        return cutoffs;
    }

    private void keep(Attempt attempt, long cutoff) {
        if (!kept.containsKey(attempt)) {
            toVisit.add(attempt);
        }
        kept.merge(attempt, cutoff, Math::max);
    }

    private void keepParentsOf(Attempt heir) {
        Checkpoint checkpoint = restoredFrom.get(heir);
        if (checkpoint == null) {
            // It did not go back, so what its predecessors collected will not come again.
            heir.run.subtasksCoveredBy(heir).stream()
                    .flatMap(List::stream)
                    .filter(earlier -> Attempt.compare(earlier, heir) < 0)
                    .forEach(earlier -> keep(earlier, History.NO_CUTOFF));
            return;
        }
        if (checkpoint.run != null) {
            for (List<Attempt> subtask : checkpoint.run.subtasksCoveredBy(heir)) {
                checkpoint.currentAmong(subtask).ifPresent(parent -> keep(parent, checkpoint.id));
                if (!checkpoint.names(subtask.get(0).subtask)) {
                    // A missing writer may have come from any earlier attempt of this subtask.
                    subtask.stream()
                            .filter(attempt -> attempt.openMillis < checkpoint.holeMillis)
                            .forEach(attempt -> keep(attempt, checkpoint.id));
                }
            }
        }
        if (checkpoint.holeMillis > 0 && holesSeen.add(checkpoint)) {
            // Or from any savepoint of another run.
            attempts.stream()
                    .filter(
                            attempt ->
                                    attempt.run != checkpoint.run
                                            && attempt.openMillis < checkpoint.holeMillis)
                    .forEach(attempt -> keep(attempt, History.NO_CUTOFF));
        }
    }

    /** Heirs are looked up by their place, so that the work grows only with the attempts. */
    private List<Attempt> tips() {
        Set<Integer> parallelisms = new HashSet<>();
        Map<List<Object>, Attempt> lastInRun = new HashMap<>();
        Map<List<Integer>, Long> lastRunStart = new HashMap<>();
        for (Attempt heir : attempts) {
            if (heir.restored.isPresent()) {
                parallelisms.add(heir.parallelism);
                // The attempts of a run come oldest first.
                lastInRun.put(List.of(heir.run, heir.parallelism, heir.subtask), heir);
                lastRunStart.merge(
                        List.of(heir.parallelism, heir.subtask), heir.run.startMillis, Math::max);
            }
        }
        List<Attempt> tips = new ArrayList<>();
        for (Attempt attempt : attempts) {
            boolean replaced = false;
            for (int parallelism : parallelisms) {
                int place = attempt.subtask % parallelism;
                Attempt heir = lastInRun.get(List.of(attempt.run, parallelism, place));
                replaced |= heir != null && Attempt.compare(heir, attempt) > 0;
                replaced |=
                        lastRunStart.getOrDefault(List.of(parallelism, place), 0L)
                                > attempt.run.activeMillis;
            }
            if (!replaced) {
                tips.add(attempt);
            }
        }
        return tips;
    }
}
