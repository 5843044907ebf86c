package io.github.flinkdirty.internal.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Walks cause chains, which may be cyclic. */
@Internal
public final class Causes {

    private static final int MAX_DEPTH = 64;

    private Causes() {}

    /** Returns the throwable and its causes, outermost first, each once. */
    public static List<Throwable> chain(@Nullable Throwable error) {
        List<Throwable> chain = new ArrayList<>(4);
        for (Throwable link = error;
                link != null && chain.size() < MAX_DEPTH && !chain.contains(link);
                link = link.getCause()) {
            chain.add(link);
        }
        return chain;
    }

    /** Returns the outermost link of the given type. */
    public static <T extends Throwable> Optional<T> find(Throwable error, Class<T> type) {
        for (Throwable link : chain(error)) {
            if (type.isInstance(link)) {
                return Optional.of(type.cast(link));
            }
        }
        return Optional.empty();
    }

    /** Returns the innermost cause. */
    public static Throwable root(Throwable error) {
        List<Throwable> chain = chain(error);
        return chain.get(chain.size() - 1);
    }
}
