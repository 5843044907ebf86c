package io.github.flinkdirty.guard;

import io.github.flinkdirty.internal.guard.Guard;
import io.github.flinkdirty.internal.guard.GuardedOperator;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** The operator of {@link DirtyData#filter} and {@link DirtyData#validate}. */
final class GuardedFilter<T> extends GuardedOperator<T, T, FilterFunction<T>> {

    private static final long serialVersionUID = 1L;

    GuardedFilter(FilterFunction<T> function, Guard.Spec spec, TypeInformation<T> inputType) {
        super(function, spec, inputType);
    }

    @Override
    public void processElement(StreamRecord<T> element) throws Exception {
        boolean keep;
        try {
            keep = userFunction.filter(element.getValue());
        } catch (Exception | StackOverflowError e) {
            guard().collectOrRethrow(element.getValue(), e);
            return;
        }
        guard().manager().countClean();
        if (keep) {
            output.collect(element);
        }
    }
}
