package io.github.flinkdirty.replay;

import io.github.flinkdirty.entry.PayloadKind;
import io.github.flinkdirty.store.EntryFilter;
import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.store.EntryStore.Cursor;
import io.github.flinkdirty.store.EntryStore.Detail;
import io.github.flinkdirty.store.StoredEntry;
import java.io.IOException;
import java.util.Optional;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/** What a {@link Replay} would send and leave out, when it was asked. */
@PublicEvolving
public final class ReplayPreview {

    private long replayable;
    private long json;
    private long cut;
    private long masked;
    private final @Nullable String firstPosition;

    ReplayPreview(EntryStore store, EntryFilter filter) throws IOException {
        try (Cursor cursor = store.scan(filter, Detail.OUTLINE, null)) {
            for (var page = cursor.nextPage(); page.isPresent(); page = cursor.nextPage()) {
                page.get().forEach(this::count);
            }
        }
        firstPosition =
                firstPosition(
                        store,
                        EntryFilter.ALL
                                .withJob(filter.getJob().orElse(null))
                                .withOperator(filter.getOperator().orElse(null)));
    }

    private void count(StoredEntry stored) {
        switch (Verdict.on(stored)) {
            case SEND:
                replayable++;
                json += stored.getEntry().getPayloadKind() == PayloadKind.JSON ? 1 : 0;
                break;
            case CUT:
                cut++;
                break;
            case MASKED:
                masked++;
                break;
        }
    }

    private static @Nullable String firstPosition(EntryStore store, EntryFilter origin)
            throws IOException {
        try (Cursor cursor = store.scan(origin, Detail.OUTLINE, null)) {
            for (var page = cursor.nextPage(); page.isPresent(); page = cursor.nextPage()) {
                for (StoredEntry stored : page.get()) {
                    if (stored.getEntry().getPosition() != null) {
                        return stored.getEntry().getPosition();
                    }
                }
            }
            return null;
        }
    }

    /** How many entries it would send. */
    public long getReplayableCount() {
        return replayable;
    }

    /**
     * How many of those hold an object as JSON, and not what the source had read: the record was no
     * {@code Traceable} at the step that failed. The job's own parser may not take them.
     */
    public long getJsonCount() {
        return json;
    }

    /** How many it would leave out because only the beginning of the payload was stored. */
    public long getCutCount() {
        return cut;
    }

    /** How many it would leave out because the payload is masked or withheld. */
    public long getMaskedCount() {
        return masked;
    }

    /** The first position among the job's entries, open or not, which tells what it was reading. */
    public Optional<String> getFirstPosition() {
        return Optional.ofNullable(firstPosition);
    }

    /** The counts. */
    @Override
    public String toString() {
        return replayable
                + " to replay"
                + (json > 0
                        ? " (" + json + " of them objects as JSON, not the source's input)"
                        : "")
                + "; left out: "
                + cut
                + " cut, "
                + masked
                + " masked";
    }
}
