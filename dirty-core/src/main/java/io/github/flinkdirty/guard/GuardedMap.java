package io.github.flinkdirty.guard;

import io.github.flinkdirty.internal.guard.Guard;
import io.github.flinkdirty.internal.guard.GuardedOperator;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** The operator of {@link DirtyData#map}. */
final class GuardedMap<I, O> extends GuardedOperator<I, O, MapFunction<I, O>> {

    private static final long serialVersionUID = 1L;

    GuardedMap(MapFunction<I, O> function, Guard.Spec spec, TypeInformation<I> inputType) {
        super(function, spec, inputType);
    }

    @Override
    public void processElement(StreamRecord<I> element) throws Exception {
        O result;
        try {
            result = userFunction.map(element.getValue());
        } catch (Exception | StackOverflowError e) {
            guard().collectOrRethrow(element.getValue(), e);
            return;
        }
        guard().manager().countClean();
        output.collect(element.replace(result));
    }
}
