package io.github.flinkdirty.sink;

import io.github.flinkdirty.DirtyState;
import io.github.flinkdirty.internal.flink.TaskContext;
import io.github.flinkdirty.internal.guard.Guard;
import io.github.flinkdirty.internal.retry.Retries;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The buffer of one subtask of an {@link IsolatingSink}, and the moments at which it is written.
 */
final class IsolatingWriter<T> implements StatefulSinkWriter<T, DirtyState>, Isolation.Outcomes<T> {

    private static final Logger LOG = LoggerFactory.getLogger(IsolatingSink.class);

    private final int batchSize;
    private final long flushMillis;
    private final Guard guard;
    private final BatchWriter<T> target;
    private final Isolation<T> isolation;
    private final ProcessingTimeService clock;
    private final UnaryOperator<T> detach;
    private final SinkWriterMetricGroup metrics;
    private final LongCounter numWrite;

    private List<T> buffer = new ArrayList<>();
    private boolean timerSet;

    IsolatingWriter(
            IsolatingSink<T> sink,
            WriterInitContext context,
            Guard guard,
            BatchWriter<T> target,
            long restoredWritten) {
        this.batchSize = sink.batchSize;
        this.flushMillis = sink.flushInterval.toMillis();
        this.guard = guard;
        this.target = target;
        this.isolation = new Isolation<>(target, new Retries(sink.retryTime, "The sink"), this);
        this.clock = context.getProcessingTimeService();
        this.detach =
                context.isObjectReuseEnabled()
                        ? context.<T>createInputSerializer()::copy
                        : UnaryOperator.identity();
        this.metrics = context.metricGroup();
        this.numWrite = TaskContext.of(context).accumulator("numWrite");
        numWrite.add(restoredWritten);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    public void write(T record, Context context) throws IOException, InterruptedException {
        buffer.add(detach.apply(record));
        if (buffer.size() >= batchSize) {
            writeBuffer();
        } else if (!timerSet && flushMillis > 0) {
            timerSet = true;
            clock.registerTimer(
                    clock.getCurrentProcessingTime() + flushMillis,
                    time -> {
                        timerSet = false;
                        writeBuffer();
                    });
        }
    }

    @Override
    public void flush(boolean endOfInput) throws IOException, InterruptedException {
        writeBuffer();
        if (endOfInput) {
            guard.manager().finish();
        }
    }

    @Override
    public List<DirtyState> snapshotState(long checkpointId) {
        return List.of(guard.manager().snapshotState(checkpointId));
    }

    @Override
    public void written(int records) {
        numWrite.add((long) records);
        metrics.getNumRecordsSendCounter().inc(records);
        for (int i = 0; i < records; i++) {
            guard.manager().countClean();
        }
    }

    @Override
    public void rejected(T record, RejectedBatchException rejection) {
        metrics.getNumRecordsSendErrorsCounter().inc();
        guard.collect(record, rejection.error, rejection.field);
    }

    /** It does not throw: the task may be failing already, and nothing is left to lose. */
    @Override
    public void close() {
        try {
            target.close();
        } catch (Exception e) {
            LOG.warn("Could not close the sink's connection.", e);
        } finally {
            guard.manager().close();
        }
    }

    private void writeBuffer() throws IOException, InterruptedException {
        List<T> batch = Collections.unmodifiableList(buffer);
        buffer = new ArrayList<>(batch.size());
        isolation.write(batch);
    }
}
