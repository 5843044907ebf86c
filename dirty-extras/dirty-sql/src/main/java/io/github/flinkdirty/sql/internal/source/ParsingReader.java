package io.github.flinkdirty.sql.internal.source;

import io.github.flinkdirty.internal.source.Parsed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Parses between a reader of raw rows and the outputs of its splits, which make the watermarks. */
final class ParsingReader<S extends SourceSplit> implements SourceReader<Parsed<RowData>, S> {

    private final SourceReader<RowData, S> reader;
    private final RowParser parser;
    private @Nullable MainOutput main;

    ParsingReader(SourceReader<RowData, S> reader, RowParser parser) {
        this.reader = reader;
        this.parser = parser;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Parsed<RowData>> output) throws Exception {
        if (main == null || main.splits != output) {
            main = new MainOutput(output);
        }
        return reader.pollNext(main);
    }

    @Override
    public void start() {
        reader.start();
    }

    @Override
    public List<S> snapshotState(long checkpointId) {
        return reader.snapshotState(checkpointId);
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return reader.isAvailable();
    }

    @Override
    public void addSplits(List<S> splits) {
        reader.addSplits(splits);
    }

    @Override
    public void notifyNoMoreSplits() {
        reader.notifyNoMoreSplits();
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        reader.handleSourceEvents(event);
    }

    @Override
    public void pauseOrResumeSplits(Collection<String> toPause, Collection<String> toResume) {
        reader.pauseOrResumeSplits(toPause, toResume);
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        reader.notifyCheckpointComplete(checkpointId);
    }

    @Override
    public void notifyCheckpointAborted(long checkpointId) throws Exception {
        reader.notifyCheckpointAborted(checkpointId);
    }

    @Override
    public void close() throws Exception {
        reader.close();
    }

    private class ParsingOutput implements SourceOutput<RowData> {
        private final SourceOutput<Parsed<RowData>> output;

        ParsingOutput(SourceOutput<Parsed<RowData>> output) {
            this.output = output;
        }

        @Override
        public final void collect(RowData raw) {
            output.collect(parse(raw));
        }

        @Override
        public final void collect(RowData raw, long timestamp) {
            output.collect(parse(raw), timestamp);
        }

        @Override
        public final void emitWatermark(Watermark watermark) {
            output.emitWatermark(watermark);
        }

        @Override
        public final void markIdle() {
            output.markIdle();
        }

        @Override
        public final void markActive() {
            output.markActive();
        }

        private Parsed<RowData> parse(RowData raw) {
            try {
                return parser.parse(raw);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private final class MainOutput extends ParsingOutput implements ReaderOutput<RowData> {
        final ReaderOutput<Parsed<RowData>> splits;

        MainOutput(ReaderOutput<Parsed<RowData>> output) {
            super(output);
            this.splits = output;
        }

        @Override
        public SourceOutput<RowData> createOutputForSplit(String splitId) {
            return new ParsingOutput(splits.createOutputForSplit(splitId));
        }

        @Override
        public void releaseOutputForSplit(String splitId) {
            splits.releaseOutputForSplit(splitId);
        }
    }
}
