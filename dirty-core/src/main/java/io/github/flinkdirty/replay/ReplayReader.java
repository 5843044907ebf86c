package io.github.flinkdirty.replay;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.PayloadKind;
import io.github.flinkdirty.entry.RawRecord;
import io.github.flinkdirty.internal.capture.ReplayTag;
import io.github.flinkdirty.store.EntryFilter;
import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.store.EntryStore.Cursor;
import io.github.flinkdirty.store.EntryStore.Detail;
import io.github.flinkdirty.store.ReplayTicket;
import io.github.flinkdirty.store.StoredEntry;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends entries in the order of their store, and marks them when a checkpoint covers them.
 *
 * <p>Everything runs on the task thread. A poll does one short read at most, so a checkpoint waits
 * no longer than that. A failure of the store fails the task, and Flink's restart retries.
 */
final class ReplayReader implements SourceReader<RawRecord, Progress> {

    private static final Logger LOG = LoggerFactory.getLogger(Replay.class);

    /** About 4 MB of state, which even the JobManager's own checkpoint storage takes. */
    private static final int MAX_UNMARKED = 100_000;

    private final EntryStore store;
    private final EntryFilter filter;
    private final Deque<StoredEntry> page = new ArrayDeque<>();
    private final NavigableMap<Long, Long> sentAtCheckpoint = new TreeMap<>();

    private Progress progress = new Progress();
    private @Nullable Cursor cursor;
    private boolean allRead;
    private long coveredByRestore;
    private CompletableFuture<Void> available = CompletableFuture.completedFuture(null);

    ReplayReader(EntryStore store, EntryFilter filter, MetricGroup metrics) {
        this.store = store;
        this.filter = filter;
        MetricGroup group = metrics.addGroup("DirtyReplay");
        group.gauge("sent", (Gauge<Long>) () -> progress.sent);
        group.gauge("leftOutCut", (Gauge<Long>) () -> progress.cut);
        group.gauge("leftOutMasked", (Gauge<Long>) () -> progress.masked);
    }

    /** Flink calls it only on restore, and before the first poll. */
    @Override
    public void addSplits(List<Progress> restored) {
        progress = restored.get(0);
        coveredByRestore = progress.sent;
    }

    @Override
    public void start() {}

    @Override
    public InputStatus pollNext(ReaderOutput<RawRecord> output) throws IOException {
        if (cursor == null) {
            markFirst(coveredByRestore);
            cursor = store.scan(filter, Detail.PAYLOAD, progress.lastId);
        } else if (progress.unmarked.size() >= MAX_UNMARKED) {
            return awaitCheckpoint();
        } else if (!page.isEmpty()) {
            handle(page.remove(), output);
        } else if (!allRead) {
            Optional<List<StoredEntry>> next = cursor.nextPage();
            next.ifPresent(page::addAll);
            allRead = next.isEmpty();
        } else if (!progress.unmarked.isEmpty()) {
            // Not left to the final checkpoint: a task restored from that never opens its reader.
            return awaitCheckpoint();
        } else {
            LOG.info(
                    "The replay has sent {} entries, and left out {} cut and {} masked ones.",
                    progress.sent,
                    progress.cut,
                    progress.masked);
            return InputStatus.END_OF_INPUT;
        }
        return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public List<Progress> snapshotState(long checkpointId) {
        sentAtCheckpoint.put(checkpointId, progress.sent);
        return List.of(progress.copy());
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws IOException {
        Map.Entry<Long, Long> covered = sentAtCheckpoint.floorEntry(checkpointId);
        if (covered != null) {
            markFirst(covered.getValue());
            sentAtCheckpoint.headMap(checkpointId, true).clear();
            available.complete(null);
        }
    }

    @Override
    public void notifyCheckpointAborted(long checkpointId) {
        sentAtCheckpoint.remove(checkpointId);
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return available;
    }

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() throws IOException {
        try (store) {
            if (cursor != null) {
                cursor.close();
            }
        }
    }

    private void handle(StoredEntry stored, ReaderOutput<RawRecord> output) {
        switch (Verdict.on(stored)) {
            case SEND:
                DirtyDataEntry entry = stored.getEntry();
                ReplayTicket ticket = stored.toTicket();
                output.collect(
                        new RawRecord(
                                entry.getPayloadKind() == PayloadKind.NONE
                                        ? null
                                        : entry.getPayload(),
                                ReplayTag.attach(ticket.toString(), entry.getPosition())));
                progress.unmarked.add(ticket);
                progress.sent++;
                break;
            case CUT:
                progress.cut++;
                break;
            case MASKED:
                progress.masked++;
                break;
        }
        progress.lastId = stored.getId();
    }

    /** Sees to it that the first {@code count} entries ever sent are marked. */
    private void markFirst(long count) throws IOException {
        long alreadyMarked = progress.sent - progress.unmarked.size();
        if (count > alreadyMarked) {
            List<ReplayTicket> covered =
                    progress.unmarked.subList(0, (int) (count - alreadyMarked));
            store.markReplayed(List.copyOf(covered));
            covered.clear();
        }
    }

    private InputStatus awaitCheckpoint() {
        if (available.isDone()) {
            available = new CompletableFuture<>();
        }
        return InputStatus.NOTHING_AVAILABLE;
    }
}
