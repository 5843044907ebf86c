package io.github.flinkdirty.failure;

import java.io.IOException;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.SerializedThrowable;
import org.jspecify.annotations.Nullable;

/**
 * Fails the job for good, whatever its restart strategy: a limit was reached, or the options
 * contradict each other, and a restart would only get there again.
 *
 * <p>Flink restarts all the same when a cause or a suppressed exception cannot be serialized. So
 * such a cause is replaced by a copy of its message and stack trace, and nothing is suppressed.
 */
@PublicEvolving
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public final class NoRestartException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Creates the exception with the reason to show to whoever is on call. */
    public NoRestartException(String message) {
        this(message, null);
    }

    /** Creates the exception with a cause that is the reason. */
    public NoRestartException(Throwable cause) {
        this(String.valueOf(cause), cause);
    }

    /** Creates the exception with the reason and its cause. */
    public NoRestartException(String message, @Nullable Throwable cause) {
        super(message, cause == null ? null : serializable(cause), false, true);
    }

    private static Throwable serializable(Throwable cause) {
        try {
            InstantiationUtil.serializeObject(cause);
            return cause;
        } catch (IOException | RuntimeException e) {
            return new SerializedThrowable(cause);
        }
    }
}
