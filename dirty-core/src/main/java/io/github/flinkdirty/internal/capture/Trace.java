package io.github.flinkdirty.internal.capture;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;

/** Where one exception was thrown, in the form that is cheapest to take and holds nothing else. */
abstract class Trace {

    /** Whether a class adds nothing to {@link Throwable} that could refer to the record. */
    private static final ClassValue<Boolean> IS_BARE =
            new ClassValue<>() {
                @Override
                protected Boolean computeValue(Class<?> type) {
                    return isBare(type);
                }
            };

    static Trace of(Throwable error) {
        Object backtrace = Backtraces.of(error);
        if (backtrace != null) {
            return new Unbuilt(backtrace, Backtraces.depthOf(error));
        }
        return !Backtraces.USABLE && holdsOnlyMessages(error)
                ? new Kept(error)
                : new Built(error.getStackTrace());
    }

    abstract StackTraceElement[] frames();

    abstract long heapBytes();

    /** Adds the trace to a hash that is good within this JVM. */
    long hash(long seed) {
        long hash = seed;
        for (StackTraceElement frame : frames()) {
            hash = Backtraces.mix(hash, frame.getClassName().hashCode());
            hash = Backtraces.mix(hash, frame.getMethodName().hashCode());
            hash = Backtraces.mix(hash, frame.getLineNumber());
        }
        return hash;
    }

    /** Its causes are links of the same entry, so their messages are counted there. */
    private static boolean holdsOnlyMessages(Throwable error) {
        Throwable link = error;
        for (int i = 0; link != null; i++, link = link.getCause()) {
            if (i == Kept.MAX_LINKS
                    || !IS_BARE.get(link.getClass())
                    || link.getSuppressed().length > 0) {
                return false;
            }
        }
        return true;
    }

    private static boolean isBare(Class<?> type) {
        try {
            for (Class<?> level = type; level != Throwable.class; level = level.getSuperclass()) {
                for (Field field : level.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())
                            && !field.getType().isPrimitive()) {
                        return false;
                    }
                }
            }
            // One that shortens its message still holds the long one.
            return type.getMethod("getMessage").getDeclaringClass() == Throwable.class;
        } catch (NoSuchMethodException | LinkageError e) {
            return false;
        }
    }

    /** The JVM's arrays. */
    private static final class Unbuilt extends Trace {

        private static final int FRAMES_PER_CHUNK = 32;
        private static final int BYTES_PER_CHUNK = 832;

        private final Object backtrace;
        private final int depth;

        Unbuilt(Object backtrace, int depth) {
            this.backtrace = backtrace;
            this.depth = depth;
        }

        @Override
        StackTraceElement[] frames() {
            return Backtraces.frames(backtrace, depth);
        }

        @Override
        long heapBytes() {
            return (depth / FRAMES_PER_CHUNK + 1L) * BYTES_PER_CHUNK;
        }

        @Override
        long hash(long seed) {
            return Backtraces.hash(seed, backtrace);
        }
    }

    /** Where the arrays are out of reach: the exception, whose frames the consumer then builds. */
    private static final class Kept extends Trace {

        static final int MAX_LINKS = 8;

        /** The depth cannot be had without building the frames. This is that of a hundred. */
        private static final int BYTES = 3072;

        private final Throwable error;

        Kept(Throwable error) {
            this.error = error;
        }

        @Override
        StackTraceElement[] frames() {
            return error.getStackTrace();
        }

        @Override
        long heapBytes() {
            return BYTES;
        }
    }

    /** Frames that were built already, or had to be. */
    private static final class Built extends Trace {

        private static final int BYTES_PER_FRAME = 64;

        private final StackTraceElement[] frames;

        Built(StackTraceElement[] frames) {
            this.frames = frames;
        }

        @Override
        StackTraceElement[] frames() {
            return frames;
        }

        @Override
        long heapBytes() {
            return (long) BYTES_PER_FRAME * frames.length;
        }
    }
}
