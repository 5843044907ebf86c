package io.github.flinkdirty.failure;

import io.github.flinkdirty.internal.retry.Infrastructure;
import io.github.flinkdirty.internal.text.Causes;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/**
 * Tells bad data from broken infrastructure.
 *
 * <p>Two kinds of exception are settled before a classifier is asked. If the cause chain holds an
 * {@link Error}, an interrupt, a network failure, a time-out, a transient SQL error or a downstream
 * operator's exception, it propagates. Otherwise, if it holds a {@link BadRecordException}, the
 * record is dirty.
 */
@FunctionalInterface
public interface ErrorClassifier extends Serializable {

    /** Returns true if the record caused the exception, false to let it fail the task. */
    boolean isBadRecord(Exception error);

    /**
     * The default for functions. An exception is the record's fault unless its cause chain points
     * at the surroundings: a missing file or class, a denied permission, a database error that is
     * not about a value, a state backend, a schema registry, or a plain {@link IOException} with no
     * cause.
     */
    static ErrorClassifier standard() {
        return error ->
                !Infrastructure.isSuspect(error)
                        && Causes.root(error).getClass() != IOException.class;
    }

    /** The record is bad if the cause chain holds one of the types, and only then. */
    @SafeVarargs
    static ErrorClassifier causedBy(Class<? extends Exception>... types) {
        List<Class<? extends Exception>> badTypes = List.of(types);
        return error -> badTypes.stream().anyMatch(type -> Causes.find(error, type).isPresent());
    }
}
