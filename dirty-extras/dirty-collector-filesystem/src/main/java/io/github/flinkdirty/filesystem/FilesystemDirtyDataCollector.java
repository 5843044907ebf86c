package io.github.flinkdirty.filesystem;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.DirtyDataCollector;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.history.Writer;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.jspecify.annotations.Nullable;

/**
 * Stores entries as JSON Lines in a folder of any of Flink's file systems. See {@link
 * FilesystemOptions}.
 */
@PublicEvolving
public final class FilesystemDirtyDataCollector extends DirtyDataCollector {

    static final String TYPE = "filesystem";

    private @Nullable StoreFolder folder;
    private long rollBytes;

    /** Outlives a reconnect: it knows which entries of a retried batch are stored. */
    private @Nullable SegmentWriter segments;

    /** For {@link java.util.ServiceLoader}. */
    public FilesystemDirtyDataCollector() {}

    @Override
    protected String type() {
        return TYPE;
    }

    @Override
    protected Set<ConfigOption<?>> options() {
        return Set.of(FilesystemOptions.PATH, FilesystemOptions.ROLL_SIZE);
    }

    @Override
    protected void init(DirtyConfig config) {
        folder = FilesystemOptions.folder(config);
        rollBytes = FilesystemOptions.rollBytes(config);
    }

    @Override
    protected void open() throws IOException {
        StoreFolder store = requireNonNull(folder);
        Writer writer = getContext().getWriter();
        store.create();
        Writers.write(store, writer);
        if (segments == null) {
            segments = new SegmentWriter(store, writer.getId(), rollBytes);
        }
    }

    @Override
    protected void consume(DirtyDataEntry entry) throws IOException {
        consume(List.of(entry));
    }

    @Override
    protected void consume(List<DirtyDataEntry> batch) throws IOException {
        StoreFolder store = requireNonNull(folder);
        Writer writer = getContext().getWriter();
        List<DirtyDataEntry> fresh = Replays.markFailed(store, batch);
        // Before, for a task that is killed right after the entries; after, for a purge meanwhile.
        restoreRecord(store, writer);
        requireNonNull(segments).append(fresh);
        restoreRecord(store, writer);
        // Not left to close(), which a task that is killed never reaches.
        for (DirtyDataEntry entry : fresh) {
            if (entry.isFatal()) {
                String reason = getContext().getLimitReached().orElse(null);
                Limit.write(store, writer.getId(), reason, entry.getId());
            }
        }
    }

    @Override
    protected void close() throws IOException {
        Optional<String> reason = getContext().getLimitReached();
        if (segments != null && reason.isPresent()) {
            Limit.write(
                    requireNonNull(folder), getContext().getWriter().getId(), reason.get(), null);
        }
    }

    /** A purge removes the record of a writer that has long had no entries. */
    private static void restoreRecord(StoreFolder store, Writer writer) throws IOException {
        if (!store.exists(Writers.fileOf(writer))) {
            Writers.write(store, writer);
        }
    }
}
