package io.github.flinkdirty.blame;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.failure.NoRestartException;
import io.github.flinkdirty.testing.Options;
import java.util.function.Function;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;

/** One step of a job in Flink's operator test harness. */
final class Harnesses {

    private Harnesses() {}

    static DirtyConfig config(String... pairs) {
        return DirtyConfig.from(Options.of(pairs));
    }

    /** Gives the fatal record, and closes the operator: the harness would finish it first. */
    static <I> String limitReachedBy(I record, OneInputStreamOperatorTestHarness<I, ?> harness)
            throws Exception {
        try {
            return assertThrows(NoRestartException.class, () -> harness.processElement(record, 0))
                    .getMessage();
        } finally {
            harness.getOperator().close();
            harness.getEnvironment().close();
        }
    }

    /** The step is built on a stream of records like the sample. */
    @SuppressWarnings("unchecked")
    static <I, O> OneInputStreamOperatorTestHarness<I, O> of(
            I sample, Function<DataStream<I>, DataStream<O>> step) throws Exception {
        DataStream<O> output = step.apply(new StreamExecutionEnvironment().fromData(sample));
        // This tells the operator its output type.
        output.getExecutionEnvironment().getStreamGraph();
        return new OneInputStreamOperatorTestHarness<>(
                ((OneInputTransformation<I, O>) output.getTransformation()).getOperator());
    }
}
