package io.github.flinkdirty.history;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.annotation.PublicEvolving;

/**
 * The rule for which entries are live. A restart collects again what came after its checkpoint, so
 * a store holds such a record twice, and must show it once. Immutable.
 *
 * <pre>{@code
 * History history = History.of(lastEntryMillisByWriter);
 * boolean live = entry.getLastCheckpointId() < history.cutoffOf(entry.getWriterId());
 * }</pre>
 *
 * <p>Writers form a tree, in which each hangs on the checkpoint that it was restored from. An entry
 * is live if it lies on the path to a writer that nobody has replaced. A writer is replaced by a
 * later attempt of its subtask, and by a resumed run of its job, unless its own run has opened a
 * subtask or collected a record since that one began. If a writer on a path is missing, all is live
 * that it may have come from.
 */
@PublicEvolving
public final class History {

    /** The cut-off of a writer whose entries are all live. */
    public static final long NO_CUTOFF = Long.MAX_VALUE;

    private final List<Family> families;
    private final Map<String, Long> cutoffs = new HashMap<>();

    private History(List<Family> families) {
        this.families = families;
        families.forEach(family -> cutoffs.putAll(new LivePaths(family).cutoffs()));
    }

    /**
     * Applies the rule.
     *
     * @param lastEntryMillis writers, each with the time of its last entry, or 0 if it has none.
     *     They may be all of a store, or all of one operator whose runs share job keys.
     */
    public static History of(Map<Writer, Long> lastEntryMillis) {
        return new History(Family.allIn(lastEntryMillis));
    }

    /** The writer's entries are live if their last checkpoint id is below this. */
    public long cutoffOf(String writerId) {
        return cutoffs.getOrDefault(writerId, NO_CUTOFF);
    }

    /**
     * The ids of the writers that a purge may remove: they opened before the time, and before any
     * writer of their job and operator that has entries. If one of them is still running, its
     * collector must store it again with its next entries.
     */
    public Set<String> needless(Instant before) {
        return families.stream()
                .flatMap(family -> family.emptyBeginning(before.toEpochMilli()))
                .map(Writer::getId)
                .collect(Collectors.toSet());
    }
}
