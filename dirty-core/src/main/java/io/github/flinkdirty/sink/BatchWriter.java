package io.github.flinkdirty.sink;

import io.github.flinkdirty.internal.retry.Infrastructure;
import java.util.List;
import org.apache.flink.annotation.PublicEvolving;

/** Writes the batches of one subtask of an {@link IsolatingSink}, on the task's thread. */
@PublicEvolving
@FunctionalInterface
public interface BatchWriter<T> {

    /**
     * Writes the records in order, and returns once they are durable. It must be atomic or
     * idempotent: a batch that fails is given again, whole or in parts.
     *
     * @throws RejectedBatchException if a record of the batch is bad. A {@code BadRecordException}
     *     says the same, but cannot point at the record
     * @throws Exception if the target is at fault; this is retried if {@link #isTransient}, and
     *     fails the task if not
     */
    void writeBatch(List<T> batch) throws Exception;

    /** Whether to retry. By default: network failures, time-outs and transient SQL errors. */
    default boolean isTransient(Exception error) {
        return Infrastructure.isTransient(error);
    }

    /** Releases the connection. */
    default void close() throws Exception {}
}
