package io.github.flinkdirty.sink;

import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/** The target has refused a batch because of the data in it. */
@PublicEvolving
public final class RejectedBatchException extends Exception {

    private static final long serialVersionUID = 1L;

    final Exception error;
    final @Nullable String field;
    final int suspect;

    /** Gives the target's error, which is stored with the record once that is found. */
    public RejectedBatchException(Exception error) {
        this(error, null, -1);
    }

    /**
     * Gives the target's error and what it says of the culprit.
     *
     * @param field the field at fault
     * @param suspect the index in the batch of the record that the target blames, or -1. It only
     *     shortens the search: a record is dirty when it is rejected on its own.
     */
    public RejectedBatchException(Exception error, @Nullable String field, int suspect) {
        super(error);
        this.error = error;
        this.field = field;
        this.suspect = suspect;
    }
}
