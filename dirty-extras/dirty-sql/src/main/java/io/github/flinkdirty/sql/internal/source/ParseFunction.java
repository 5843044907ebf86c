package io.github.flinkdirty.sql.internal.source;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.entry.RawRecord;
import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.internal.flink.TaskContext;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.table.data.utils.ProjectedRowData;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Parses raw rows, under a guard. The accumulator {@code numRead} counts the messages that are not
 * empty; it is kept in state because an accumulator starts anew at a restart.
 */
final class ParseFunction extends RichFlatMapFunction<RowData, RowData>
        implements CheckpointedFunction, ResultTypeQueryable<RowData> {

    private static final long serialVersionUID = 1L;

    private final DeserializationSchema<RowData> schema;
    private final Position position;
    private final int[] metadataColumns;
    private final int maxMessageBytes;
    private final TypeInformation<RowData> producedType;

    private transient @Nullable ListState<Long> readState;
    private transient @Nullable LongCounter numRead;

    /** This operator's share of the accumulator, which belongs to the whole task. */
    private transient long read;

    ParseFunction(
            DeserializationSchema<RowData> schema,
            RawSource.Scan scan,
            TypeInformation<RowData> producedType) {
        this.schema = schema;
        this.position = scan.position;
        this.metadataColumns = scan.metadataColumns;
        this.maxMessageBytes = scan.maxMessageBytes();
        this.producedType = producedType;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        readState =
                context.getOperatorStateStore()
                        .getListState(new ListStateDescriptor<>("read", Types.LONG));
        for (long restored : readState.get()) {
            read += restored;
        }
    }

    @Override
    public void open(OpenContext unused) throws Exception {
        TaskContext task = TaskContext.of(getRuntimeContext());
        numRead = task.accumulator("numRead");
        numRead.add(read);
        schema.open(task.schemaContext());
    }

    @Override
    public void flatMap(RowData raw, Collector<RowData> out) throws IOException {
        byte[] message = raw.isNullAt(0) ? null : raw.getBinary(0);
        int size = message == null ? 0 : message.length;
        if (size > 0) {
            read++;
            requireNonNull(numRead).add(1L);
        }
        try {
            if (size > maxMessageBytes) {
                throw new BadRecordException(
                        "The line is longer than " + maxMessageBytes + " bytes.");
            }
            schema.deserialize(message, metadataColumns.length == 0 ? out : withMetadata(raw, out));
        } catch (BadRecordException e) {
            // The entry shall hold the message and its position, not the raw row around them.
            throw new BadRecordException(
                    String.valueOf(e.getMessage()),
                    e.getField().orElse(null),
                    e.getCause(),
                    new RawRecord(message, position.of(raw)));
        }
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
        requireNonNull(readState).update(List.of(read));
    }

    @Override
    public TypeInformation<RowData> getProducedType() {
        return producedType;
    }

    private Collector<RowData> withMetadata(RowData raw, Collector<RowData> out) {
        RowData metadata = ProjectedRowData.from(metadataColumns).replaceRow(raw);
        return new Collector<>() {
            @Override
            public void collect(RowData row) {
                out.collect(new JoinedRowData(row.getRowKind(), row, metadata));
            }

            @Override
            public void close() {}
        };
    }
}
