package io.github.flinkdirty.internal.retry;

import java.util.List;
import org.apache.flink.annotation.Internal;

/** A sink's target that can take back a part of a transaction, so that bad rows cost no commits. */
@Internal
public interface Staging<T> {

    /** Whether the target that is connected now can. */
    boolean canStage();

    /**
     * Adds the part to the transaction. After a {@code RejectedBatchException} the earlier parts
     * are still in it; after any other exception none is.
     */
    void stage(List<T> part) throws Exception;

    /** Makes the parts durable. If it throws, the transaction is over. */
    void commit() throws Exception;
}
