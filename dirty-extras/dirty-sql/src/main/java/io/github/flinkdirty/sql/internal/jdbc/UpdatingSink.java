package io.github.flinkdirty.sql.internal.jdbc;

import io.github.flinkdirty.DirtyState;
import io.github.flinkdirty.sink.IsolatingSink;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;

/**
 * A sink of a changelog, whose writers are {@link UpdatingWriter}s. Its state is the inner one's.
 */
final class UpdatingSink implements Sink<RowData>, SupportsWriterState<RowData, DirtyState> {

    private static final long serialVersionUID = 1L;

    private final IsolatingSink<RowData> sink;
    private final Retractions retractions;
    private final RowValues values;

    UpdatingSink(IsolatingSink<RowData> sink, Retractions retractions, RowValues values) {
        this.sink = sink;
        this.retractions = retractions;
        this.values = values;
    }

    @Override
    public SinkWriter<RowData> createWriter(WriterInitContext context) throws IOException {
        return restoreWriter(context, List.of());
    }

    @Override
    public StatefulSinkWriter<RowData, DirtyState> restoreWriter(
            WriterInitContext context, Collection<DirtyState> restored) throws IOException {
        return new UpdatingWriter(
                sink.restoreWriter(context, restored),
                retractions::mayStartUpdate,
                values,
                context.<RowData>createInputSerializer()::copy,
                context.getProcessingTimeService());
    }

    @Override
    public SimpleVersionedSerializer<DirtyState> getWriterStateSerializer() {
        return sink.getWriterStateSerializer();
    }
}
