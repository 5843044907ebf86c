package io.github.flinkdirty.guard;

import io.github.flinkdirty.internal.guard.Guard;
import io.github.flinkdirty.internal.guard.SinkFunctionGuard;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.streaming.api.functions.sink.legacy.SinkFunction;

/**
 * Guards a {@code SinkFunction} on Flink 2.x; {@code dirty-flink1} has its twin for Flink 1.x.
 *
 * <pre>{@code stream.addSink(DirtySinkFunction.wrap(sink, dirty));}</pre>
 *
 * <p>A record is dirty if {@code invoke} throws a {@link
 * io.github.flinkdirty.failure.BadRecordException}, or an exception that the classifier given to
 * {@link DirtyData#withClassifier} accepts. Everything else propagates, and so does whatever the
 * function throws outside {@code invoke}.
 */
@PublicEvolving
@SuppressWarnings("deprecation")
public final class DirtySinkFunction {

    private DirtySinkFunction() {}

    /** Wraps the function, with its whole life cycle and its state. */
    public static <T> SinkFunction<T> wrap(SinkFunction<T> sink, DirtyData dirty) {
        return new Guarded<>(sink, dirty);
    }

    private static final class Guarded<T> extends SinkFunctionGuard<SinkFunction<T>>
            implements SinkFunction<T> {

        private static final long serialVersionUID = 1L;

        Guarded(SinkFunction<T> delegate, DirtyData dirty) {
            super(delegate, Guard.Spec.forSink(dirty.getConfig(), dirty.getClassifier()));
        }

        @Override
        public void invoke(T record, Context context) throws Exception {
            try {
                delegate.invoke(record, context);
            } catch (Exception | StackOverflowError e) {
                guard().collectOrRethrow(record, e);
                return;
            }
            guard().manager().countClean();
        }

        @Override
        public void writeWatermark(Watermark watermark) throws Exception {
            delegate.writeWatermark(watermark);
        }

        @Override
        public void finish() throws Exception {
            delegate.finish();
            guard().manager().finish();
        }
    }
}
