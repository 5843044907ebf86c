package io.github.flinkdirty.internal.capture;

import io.github.flinkdirty.internal.text.Causes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an entry needs of one exception in a chain. It is queued in place of the exception, which
 * may hold the whole record, a parser or a batch, of a size that nobody can tell.
 */
final class ErrorLink {

    private static final int BYTES_PER_LINK = 128;

    /** In compiled code that throws these often, HotSpot throws one shared, empty instance. */
    private static final Set<Class<?>> THROWN_FAST =
            Set.of(
                    NullPointerException.class,
                    ArithmeticException.class,
                    ArrayIndexOutOfBoundsException.class,
                    ArrayStoreException.class,
                    ClassCastException.class);

    final Class<?> type;
    final @Nullable String message;
    final Trace trace;
    private final @Nullable String sqlState;
    private final int errorCode;

    private ErrorLink(Throwable error) {
        type = error.getClass();
        message = messageOf(error);
        trace = Trace.of(error);
        sqlState = error instanceof SQLException ? ((SQLException) error).getSQLState() : null;
        errorCode = error instanceof SQLException ? ((SQLException) error).getErrorCode() : 0;
    }

    /** The exception and its causes, outermost first. */
    static List<ErrorLink> chainOf(@Nullable Throwable error) {
        if (error != null && error.getCause() == null) {
            return List.of(new ErrorLink(error));
        }
        List<ErrorLink> chain = new ArrayList<>(4);
        for (Throwable link : Causes.chain(error)) {
            chain.add(new ErrorLink(link));
        }
        return chain;
    }

    /** The message counts, because parsers quote their input in it. */
    long heapBytes() {
        return BYTES_PER_LINK + trace.heapBytes() + (message == null ? 0 : 2L * message.length());
    }

    boolean wasEmptiedByTheJvm() {
        return message == null && THROWN_FAST.contains(type) && trace.frames().length == 0;
    }

    /** A database's codes quote nothing, and still tell a duplicate from an overflow. */
    String codes() {
        return SQLException.class.isAssignableFrom(type)
                ? " (SQLState " + sqlState + ", error " + errorCode + ")"
                : "";
    }

    private static @Nullable String messageOf(Throwable error) {
        try {
            return error.getMessage();
        } catch (RuntimeException e) {
            return "<getMessage() threw " + e.getClass().getName() + ">";
        }
    }
}
