package io.github.flinkdirty.guard;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.internal.flink.TaskContext;
import io.github.flinkdirty.internal.guard.Guard;
import io.github.flinkdirty.internal.guard.GuardedOperator;
import io.github.flinkdirty.internal.guard.HeldOutputs;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.functions.Function;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Guards a function that emits through a collector: outputs are held until it has returned. */
abstract class HoldingOperator<I, O, F extends Function> extends GuardedOperator<I, O, F> {

    private static final long serialVersionUID = 1L;

    private @Nullable TypeInformation<O> outputType;
    private transient @Nullable HeldOutputs<O> held;
    private transient @Nullable StreamRecord<I> current;

    HoldingOperator(F function, Guard.Spec spec, TypeInformation<I> inputType) {
        super(function, spec, inputType);
    }

    /** Calls the function for one record. */
    abstract void apply(I record, Collector<O> out) throws Exception;

    @Override
    public final void setOutputType(TypeInformation<O> type, ExecutionConfig config) {
        super.setOutputType(type, config);
        outputType = type;
    }

    @Override
    public void open() throws Exception {
        held = new HeldOutputs<>(TaskContext.of(getRuntimeContext()), requireNonNull(outputType));
        super.open();
    }

    @Override
    public final void processElement(StreamRecord<I> element) throws Exception {
        current = element;
        try {
            apply(element.getValue(), held());
        } catch (Exception | StackOverflowError e) {
            held().clear();
            guard().collectOrRethrow(element.getValue(), e);
            return;
        }
        guard().manager().countClean();
        held().releaseTo(output, element);
    }

    final HeldOutputs<O> held() {
        return requireNonNull(held);
    }

    /** The timestamp of the record being processed, as a function's context gives it. */
    final @Nullable Long timestamp() {
        return current != null && current.hasTimestamp() ? current.getTimestamp() : null;
    }
}
