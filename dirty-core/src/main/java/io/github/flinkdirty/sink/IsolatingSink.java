package io.github.flinkdirty.sink;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdirty.DirtyState;
import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.internal.guard.Guard;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * A sink whose bad rows do not take their batch with them. It buffers records, and splits a batch
 * that the target rejects until each bad record stands alone: that one is stored as dirty, with its
 * own error, and the good ones are written once and in order.
 *
 * <p>The buffer is written when it is full, after the flush interval, at each checkpoint and at end
 * of input. The sink is at least once: after a failover, the records since the last checkpoint are
 * written again. The accumulator {@code numWrite} counts the records written.
 */
@PublicEvolving
public abstract class IsolatingSink<T> implements Sink<T>, SupportsWriterState<T, DirtyState> {

    private static final long serialVersionUID = 1L;

    final Guard.Spec spec;
    final Duration retryTime;
    final int batchSize;
    final Duration flushInterval;

    /**
     * Sets the options and the bounds of the buffer.
     *
     * @param batchSize the most records that are buffered
     * @param flushInterval the longest that a record is buffered; zero for no timer
     */
    protected IsolatingSink(DirtyData dirty, int batchSize, Duration flushInterval) {
        checkArgument(batchSize > 0, "The batch size must be at least 1, but is %s.", batchSize);
        checkArgument(!flushInterval.isNegative(), "The flush interval must not be negative.");
        this.spec = Guard.Spec.forSink(dirty.getConfig(), dirty.getClassifier());
        this.retryTime = dirty.getConfig().get(DirtyOptions.RETRY_TIME);
        this.batchSize = batchSize;
        this.flushInterval = flushInterval;
    }

    /** Connects one subtask to the target. */
    protected abstract BatchWriter<T> createBatchWriter(WriterInitContext context)
            throws IOException;

    /** The type of {@code RowData} records, so that entries show their column names. */
    protected Optional<TypeInformation<T>> getRecordType() {
        return Optional.empty();
    }

    @Override
    public final SinkWriter<T> createWriter(WriterInitContext context) throws IOException {
        return restoreWriter(context, List.of());
    }

    @Override
    public final StatefulSinkWriter<T, DirtyState> restoreWriter(
            WriterInitContext context, Collection<DirtyState> restored) throws IOException {
        Guard guard = spec.open(context, restored, getRecordType().orElse(null));
        try {
            long written = restored.stream().mapToLong(DirtyState::getCleanCount).sum();
            return new IsolatingWriter<>(this, context, guard, createBatchWriter(context), written);
        } catch (IOException | RuntimeException | Error e) {
            guard.manager().close();
            throw e;
        }
    }

    @Override
    public final SimpleVersionedSerializer<DirtyState> getWriterStateSerializer() {
        return DirtyState.serializer();
    }
}
