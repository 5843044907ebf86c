package io.github.flinkdirty.history;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A checkpoint or savepoint, pieced together from all subtasks of a run that restored it. */
final class Checkpoint {

    final long id;

    /** The run that took it; null if the store has none of its writers. */
    final @Nullable Run run;

    /** When the last of its writers opened that the store does not have; 0 if it has all. */
    final long holeMillis;

    private final Map<Integer, Attempt> namedBySubtask = new HashMap<>();

    /** The heirs are attempts of one run that Flink has restored from one checkpoint id. */
    Checkpoint(List<Attempt> heirs, Family family) {
        List<Writer.Origin> origins =
                heirs.stream()
                        .flatMap(heir -> heir.writers.stream())
                        .flatMap(writer -> writer.getOrigin().stream())
                        .collect(Collectors.toList());
        if (origins.isEmpty()) {
            // Those that got state have not opened yet. After a resume, nobody is replaced so far.
            id = heirs.get(0).restored.orElseThrow();
            run = heirs.get(0).run;
        } else {
            Writer.Origin newest =
                    Collections.max(
                            origins, Comparator.comparingLong(Writer.Origin::getCheckpointId));
            id = newest.getCheckpointId();
            run = family.runs.get(newest.getRunKey());
        }
        LongStream.Builder holes = LongStream.builder();
        for (Writer.Origin origin : origins) {
            for (String parent : origin.getParents()) {
                Attempt named = family.attemptsByWriter.get(parent);
                if (named == null) {
                    holes.add(WriterIds.millisOf(parent));
                } else if (named.run == run) {
                    namedBySubtask.put(named.subtask, named);
                }
            }
        }
        holeMillis = holes.build().max().orElse(0);
    }

    /**
     * Which of one subtask's attempts was the current one when the checkpoint was taken. State
     * names it, unless it had finished: Flink drops the state of a finished subtask.
     */
    Optional<Attempt> currentAmong(List<Attempt> subtask) {
        Attempt named = namedBySubtask.get(subtask.get(0).subtask);
        if (named != null) {
            return Optional.of(named);
        }
        Optional<Attempt> sibling = namedBySubtask.values().stream().findAny();
        for (int i = subtask.size() - 1; i >= 0; i--) {
            Attempt attempt = subtask.get(i);
            if (attempt.restored.orElse(0) < id
                    && sibling.map(other -> other.graph == attempt.graph).orElse(true)) {
                return Optional.of(attempt);
            }
        }
        return Optional.empty();
    }

    /** Whether state names a writer of this subtask that the store has. */
    boolean names(int subtask) {
        return namedBySubtask.containsKey(subtask);
    }
}
