package io.github.flinkdirty.internal.retry;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;

/** Writes a batch in order, splitting whatever is rejected until each bad item stands alone. */
@Internal
public final class Bisection {

    /** Where a batch goes. */
    public interface Target<T, E extends Exception> {

        /** Writes all of the part and returns nothing, or none of it and returns why. */
        Optional<Rejection> write(List<T> part) throws E;

        /** Takes an item that was rejected on its own. */
        void reject(T item, Exception error) throws E;
    }

    /** A part holds at least one bad item. */
    public static final class Rejection {

        private final Exception error;
        private final int suspect;

        /** The suspect is an index into the part, or negative. A wrong one costs only time. */
        public Rejection(Exception error, int suspect) {
            this.error = error;
            this.suspect = suspect;
        }
    }

    /** Behind a suspect, a longer rest is halved, or a batch of all bad items would cost n². */
    private static final int LONGEST_WHOLE_REST = 128;

    private Bisection() {}

    public static <T, E extends Exception> void write(List<T> batch, Target<T, E> target) throws E {
        Deque<List<T>> parts = new ArrayDeque<>();
        parts.push(batch);
        while (!parts.isEmpty()) {
            List<T> part = parts.pop();
            Optional<Rejection> rejection = part.isEmpty() ? Optional.empty() : target.write(part);
            if (rejection.isEmpty()) {
                continue;
            }
            int size = part.size();
            int suspect = rejection.get().suspect;
            if (size == 1) {
                target.reject(part.get(0), rejection.get().error);
            } else if (suspect < 0 || suspect >= size) {
                split(parts, part, size / 2);
            } else {
                int rest = size - suspect - 1;
                split(
                        parts,
                        part,
                        suspect,
                        suspect + 1,
                        rest > LONGEST_WHOLE_REST ? size - rest / 2 : size);
            }
        }
    }

    /** Pushes the pieces so that the first is on top. */
    private static <T> void split(Deque<List<T>> parts, List<T> part, int... cuts) {
        int end = part.size();
        for (int i = cuts.length - 1; i >= 0; i--) {
            parts.push(part.subList(cuts[i], end));
            end = cuts[i];
        }
        parts.push(part.subList(0, end));
    }
}
