package io.github.flinkdirty.internal.delivery;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.failure.DirtyHandlingException;
import io.github.flinkdirty.failure.NoRestartException;
import io.github.flinkdirty.internal.capture.EntryAssembler;
import io.github.flinkdirty.internal.capture.PendingEntry;
import io.github.flinkdirty.text.Texts;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * The last resort for entries that one collector did not store: they go to the task log and count
 * against {@code max-collect-failed-rows}. Those of a best-effort collector are only counted,
 * because another collector has them.
 */
final class FailedEntries {

    private static final int QUOTED_CHARS = 1000;
    private static final long WARNING_INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final long limit;
    private final String type;
    private final boolean bestEffort;
    private final DirtyMetrics metrics;
    private final TaskFailure failure;
    private final AtomicLong count = new AtomicLong();
    private volatile long nextWarning = System.nanoTime();

    FailedEntries(
            DirtyConfig config,
            String type,
            boolean bestEffort,
            DirtyMetrics metrics,
            TaskFailure failure) {
        this.limit = config.get(DirtyOptions.MAX_COLLECT_FAILED_ROWS);
        this.type = type;
        this.bestEffort = bestEffort;
        this.metrics = metrics;
        this.failure = failure;
    }

    long count() {
        return count.get();
    }

    /** A restart would meet the same entry again, so the job must not restart. */
    void addUnstorable(DirtyDataEntry entry, Exception error) {
        add(List.of(entry), "The collector rejected an entry: " + quote(error))
                .ifPresent(message -> failure.set(new NoRestartException(message)));
    }

    /** A restart brings the records again, and the store may be back by then. */
    void addAfterOutage(List<DirtyDataEntry> entries, Exception error) {
        add(
                        entries,
                        "The store was out of reach for longer than "
                                + DirtyOptions.RETRY_TIME.key()
                                + ": "
                                + quote(error))
                .ifPresent(message -> failure.set(new DirtyHandlingException(message, error)));
    }

    /** Returns the failure that these entries amount to, if they reach the limit. */
    Optional<RuntimeException> addLeftAtClose(List<PendingEntry> left, EntryAssembler assembler) {
        String reason =
                "The queue was not drained within " + DirtyOptions.CLOSE_TIMEOUT.key() + ".";
        if (bestEffort) {
            skip(left.size(), reason);
            return Optional.empty();
        }
        try {
            return add(left.stream().map(assembler::assemble).collect(Collectors.toList()), reason)
                    .map(message -> new DirtyHandlingException(message, null));
        } catch (Throwable t) {
            // What has stopped the consumer, such as a missing method, may well strike here again.
            count.addAndGet(left.size());
            metrics.countFailed(left.size());
            String message = left.size() + " dirty records could be neither stored nor logged.";
            Pipeline.LOG.error(message, t);
            return Optional.of(new DirtyHandlingException(message, t));
        }
    }

    void consumerStopped(Throwable cause) {
        if (bestEffort && !(cause instanceof InterruptedException)) {
            Pipeline.LOG.error("The best-effort collector '{}' has stopped.", type, cause);
        }
        failure.set(
                new DirtyHandlingException("The dirty data consumer has stopped: " + cause, cause));
    }

    /** Counts entries that a best-effort collector goes without, and says so once a minute. */
    void skip(int entries, String reason) {
        long total = count.addAndGet(entries);
        if (entries > 0 && System.nanoTime() - nextWarning >= 0) {
            nextWarning = System.nanoTime() + WARNING_INTERVAL_NANOS;
            Pipeline.LOG.warn(
                    "The best-effort collector '{}' has missed {} entries so far. {}",
                    type,
                    total,
                    reason);
        }
    }

    private Optional<String> add(List<DirtyDataEntry> entries, String reason) {
        if (bestEffort) {
            skip(entries.size(), reason);
            return Optional.empty();
        }
        for (DirtyDataEntry entry : entries) {
            Pipeline.LOG.error(
                    "Not stored. {} The collector is '{}'. This is {}", reason, type, entry);
        }
        count.addAndGet(entries.size());
        long total = metrics.countFailed(entries.size());
        if (entries.isEmpty() || limit < 0 || total < limit) {
            return Optional.empty();
        }
        return Optional.of(
                String.format(
                        "The count of dirty records that could not be stored, %s, has reached %s ="
                                + " %s. They are in the task log. The collector is '%s'. %s",
                        total, DirtyOptions.MAX_COLLECT_FAILED_ROWS.key(), limit, type, reason));
    }

    private static String quote(Exception error) {
        return Texts.oneLine(Texts.cut(error.toString(), QUOTED_CHARS));
    }
}
