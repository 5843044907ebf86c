package io.github.flinkdirty.sql.internal.jdbc;

import io.github.flinkdirty.DirtyState;
import io.github.flinkdirty.sink.IsolatingSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * A sink of a changelog, whose writers are {@link UpdatingWriter}s. Its state is the inner one's.
 */
final class UpdatingSink implements Sink<RowData>, SupportsWriterState<RowData, DirtyState> {

    private static final long serialVersionUID = 1L;

    private final IsolatingSink<RowData> sink;
    private final Retractions retractions;
    private final List<RowData.FieldGetter> key = new ArrayList<>();

    UpdatingSink(
            IsolatingSink<RowData> sink, Retractions retractions, RowType type, int[] keyColumns) {
        this.sink = sink;
        this.retractions = retractions;
        for (int column : keyColumns) {
            key.add(RowData.createFieldGetter(type.getTypeAt(column).copy(true), column));
        }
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
                this::keyOf,
                context.<RowData>createInputSerializer()::copy,
                context.getProcessingTimeService());
    }

    @Override
    public SimpleVersionedSerializer<DirtyState> getWriterStateSerializer() {
        return sink.getWriterStateSerializer();
    }

    private Object keyOf(RowData row) {
        List<@Nullable Object> values = new ArrayList<>(key.size());
        for (RowData.FieldGetter getter : key) {
            Object value = getter.getFieldOrNull(row);
            values.add(value instanceof byte[] ? ByteBuffer.wrap((byte[]) value) : value);
        }
        return values;
    }
}
