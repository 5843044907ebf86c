package io.github.flinkdirty.failure;

import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/**
 * Dirty records cannot be stored or counted right now: the store or the JobManager is out of reach,
 * or the task is being cancelled. Let it fail the task. Flink restarts it and reads the records
 * again, so nothing is lost. A collector that is set up wrongly, or an output that cannot be
 * copied, fails the task again after each restart until it is mended.
 */
@PublicEvolving
public final class DirtyHandlingException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Creates the exception with what went wrong, and why if that is known. */
    public DirtyHandlingException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
