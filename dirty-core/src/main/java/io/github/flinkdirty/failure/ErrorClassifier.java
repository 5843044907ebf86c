package io.github.flinkdirty.failure;

import io.github.flinkdirty.internal.text.Causes;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.PublicEvolving;

/**
 * Tells bad data from broken infrastructure. Ask {@link #blames} for the whole judgement, and
 * implement {@link #isBadRecord} to decide what it leaves open.
 *
 * <pre>{@code
 * ErrorClassifier classifier = ErrorClassifier.standard().alsoBlaming(StackOverflowError.class);
 * if (!classifier.blames(error)) {
 *     throw error;
 * }
 * }</pre>
 */
@PublicEvolving
@FunctionalInterface
public interface ErrorClassifier extends Serializable {

    /**
     * Returns true if the record caused the exception, false to let it fail the task. {@link
     * #blames} asks this last.
     */
    boolean isBadRecord(Exception error);

    /**
     * Whether the record is at fault, as every guard judges it. The first rule that fits the cause
     * chain decides:
     *
     * <ol>
     *   <li>Not with an interrupt, a cancellation, a downstream operator's exception, one of this
     *       library's, or an {@link Error} other than a stack overflow.
     *   <li>It is, if {@link #alsoBlaming} or {@link BadRecordException#despite} says so.
     *   <li>Not with a stack overflow or an outage: a network failure, a time-out, a server that is
     *       busy or broken. A suppressed outage counts too.
     *   <li>It is, with a {@link BadRecordException}.
     *   <li>{@link #isBadRecord} decides the rest.
     * </ol>
     */
    default boolean blames(Throwable error) {
        return Judgement.blames(error, this, List.of());
    }

    /**
     * Returns a classifier that also blames the record if the cause chain holds the type, even a
     * stack overflow, a time-out or an unknown host. Name only what nothing but the record can
     * cause in this step: in a real outage, every record would be dirty.
     *
     * @throws IllegalArgumentException for a type that is never a record's fault, such as {@link
     *     OutOfMemoryError}
     */
    default ErrorClassifier alsoBlaming(Class<? extends Throwable> type) {
        return new Judgement.Declared(this, type);
    }

    /**
     * The default for functions. An exception is the record's fault unless it points at the
     * surroundings: an outage, a missing file, class or table, a denied permission, a wrong
     * configuration, a state backend, a failure of a database or a client library that is not about
     * a value, or a plain {@link java.io.IOException} with no cause.
     */
    static ErrorClassifier standard() {
        return Judgement.Standard.INSTANCE;
    }

    /** The record is bad if the cause chain holds one of the types, and only then. */
    @SafeVarargs
    static ErrorClassifier causedBy(Class<? extends Exception>... types) {
        List<Class<? extends Exception>> badTypes = List.of(types);
        return error -> badTypes.stream().anyMatch(type -> Causes.find(error, type).isPresent());
    }
}
