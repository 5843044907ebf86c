package io.github.flinkdirty.internal.capture;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * HotSpot's own record of where an exception was thrown: arrays of classes and numbers.
 *
 * <p>{@code getStackTrace()} builds an object for each frame from them, which is most of what a
 * dirty record would cost. So the arrays are kept and hashed as they are, without being
 * interpreted, and frames are built only for a trace that is new. The arrays are readable where
 * {@code java.lang} is open, as Flink's default JVM options have it.
 */
final class Backtraces {

    private static final @Nullable Field BACKTRACE = throwableField("backtrace");
    private static final @Nullable Field DEPTH = throwableField("depth");
    private static final @Nullable Field BUILT_FRAMES = throwableField("stackTrace");

    static final boolean USABLE =
            BACKTRACE != null && DEPTH != null && BUILT_FRAMES != null && givesTheSameFrames();

    private Backtraces() {}

    /** Null unless the JVM's own record is readable, and is all there is to the trace. */
    static @Nullable Object of(Throwable error) {
        if (!USABLE) {
            return null;
        }
        Object[] built = (Object[]) read(BUILT_FRAMES, error);
        return built != null && built.length == 0 ? read(BACKTRACE, error) : null;
    }

    static int depthOf(Throwable error) {
        try {
            return requireNonNull(DEPTH).getInt(error);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Only a throwable can ask the JVM for frames, so a blank one is lent the arrays. */
    static StackTraceElement[] frames(Object backtrace, int depth) {
        Throwable blank = new Blank();
        try {
            requireNonNull(BACKTRACE).set(blank, backtrace);
            requireNonNull(DEPTH).setInt(blank, depth);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
        return blank.getStackTrace();
    }

    /** Equal arrays mean equal traces, within this JVM. */
    static long hash(long seed, @Nullable Object part) {
        long hash = seed;
        if (part instanceof Object[]) {
            for (Object element : (Object[]) part) {
                hash = hash(hash, element);
            }
        } else if (part instanceof short[]) {
            for (short number : (short[]) part) {
                hash = mix(hash, number);
            }
        } else if (part instanceof int[]) {
            for (int number : (int[]) part) {
                hash = mix(hash, number);
            }
        } else if (part instanceof long[]) {
            for (long number : (long[]) part) {
                hash = mix(hash, Long.hashCode(number));
            }
        } else if (part instanceof Class) {
            hash = mix(hash, ((Class<?>) part).getName().hashCode());
        }
        return hash;
    }

    static long mix(long hash, int value) {
        return Long.rotateLeft((hash + value) * 0x9E3779B97F4A7C15L, 29);
    }

    /** A JVM that gives these fields another meaning takes the slower way. */
    private static boolean givesTheSameFrames() {
        Throwable sample = new Throwable();
        Object backtrace = read(BACKTRACE, sample);
        return backtrace instanceof Object[]
                && Arrays.equals(frames(backtrace, depthOf(sample)), sample.getStackTrace());
    }

    private static @Nullable Object read(@Nullable Field field, Throwable error) {
        try {
            return requireNonNull(field).get(error);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static @Nullable Field throwableField(String name) {
        return Arrays.stream(Throwable.class.getDeclaredFields())
                .filter(field -> field.getName().equals(name) && field.trySetAccessible())
                .findFirst()
                .orElse(null);
    }

    private static final class Blank extends Exception {

        private static final long serialVersionUID = 1L;

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }
}
