package io.github.flinkdirty;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.failure.DirtyHandlingException;
import io.github.flinkdirty.failure.NoRestartException;
import io.github.flinkdirty.text.Texts;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The last resort for entries that were not stored: they go to the task log and are counted against
 * {@code max-collect-failed-rows}.
 */
final class FailedEntries {

    private static final Logger LOG = LoggerFactory.getLogger(DirtyManager.class);

    private static final int QUOTED_CHARS = 1000;

    private final long limit;
    private final DirtyMetrics metrics;
    private final EntryQueue queue;

    FailedEntries(DirtyConfig config, DirtyMetrics metrics, EntryQueue queue) {
        this.limit = config.get(DirtyOptions.MAX_COLLECT_FAILED_ROWS);
        this.metrics = metrics;
        this.queue = queue;
    }

    /** A replay would meet the same entry again, so the job must not restart. */
    void addUnstorable(DirtyDataEntry entry, Exception error) {
        add(List.of(entry), "The collector rejected an entry: " + quote(error))
                .ifPresent(message -> queue.fail(new NoRestartException(message)));
    }

    /** A restart replays the records, and the store may be back by then. */
    void addAfterOutage(List<DirtyDataEntry> entries, Exception error) {
        add(
                        entries,
                        "The store was out of reach for longer than "
                                + DirtyOptions.RETRY_TIME.key()
                                + ": "
                                + quote(error))
                .ifPresent(message -> queue.fail(new DirtyHandlingException(message, error)));
    }

    /** Returns the failure that these entries amount to, if they reach the limit. */
    Optional<RuntimeException> addLeftAtClose(List<DirtyDataEntry> entries) {
        return add(
                        entries,
                        "The queue was not drained within "
                                + DirtyOptions.CLOSE_TIMEOUT.key()
                                + ".")
                .map(message -> new DirtyHandlingException(message, null));
    }

    private Optional<String> add(List<DirtyDataEntry> entries, String reason) {
        for (DirtyDataEntry entry : entries) {
            LOG.error("Not stored. {} This is {}", reason, entry);
        }
        long count = metrics.countFailed(entries.size());
        if (entries.isEmpty() || limit < 0 || count < limit) {
            return Optional.empty();
        }
        return Optional.of(
                String.format(
                        "The count of dirty records that could not be stored, %s, has reached %s ="
                                + " %s. They are in the task log. %s",
                        count, DirtyOptions.MAX_COLLECT_FAILED_ROWS.key(), limit, reason));
    }

    private static String quote(Exception error) {
        return Texts.oneLine(Texts.cut(error.toString(), QUOTED_CHARS));
    }
}
