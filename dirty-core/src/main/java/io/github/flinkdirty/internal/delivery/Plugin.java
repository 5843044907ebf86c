package io.github.flinkdirty.internal.delivery;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.history.Writer;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.flink.annotation.Internal;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.UserCodeClassLoader;
import org.jspecify.annotations.Nullable;

/** A collector, whose own methods are protected, as its lane calls it. */
@Internal
public interface Plugin {

    /** The entries before the index are stored, and the one at it has failed. */
    final class StoppedAt extends Exception {

        private static final long serialVersionUID = 1L;

        final int index;
        final Exception error;

        public StoppedAt(int index, Exception error) {
            super(error);
            this.index = index;
            this.error = error;
        }
    }

    String type();

    /** Called once, before {@link #open}. */
    void attach(
            Writer writer,
            MetricGroup metrics,
            UserCodeClassLoader userCode,
            Supplier<@Nullable String> limitReached);

    void open() throws Exception;

    /** Puts into {@code rejected} what the collector refuses without throwing. */
    void consume(List<DirtyDataEntry> batch, Map<DirtyDataEntry, Exception> rejected)
            throws Exception;

    /** Rises with each entry of a batch that is stored one by one, to show that work goes on. */
    long storedSingly();

    void close() throws Exception;
}
