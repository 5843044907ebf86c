package io.github.flinkdirty.internal.guard;

import io.github.flinkdirty.failure.DirtyHandlingException;
import io.github.flinkdirty.failure.NoRestartException;
import io.github.flinkdirty.internal.flink.TaskContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** The outputs of one record. They are copies, because a function may reuse what it has emitted. */
@Internal
public final class HeldOutputs<T> implements Collector<T> {

    private static final int MAX_OUTPUTS = 1_000_000;

    private final TaskContext task;
    private final TypeSerializer<T> serializer;
    private final Map<OutputTag<?>, TypeSerializer<?>> sideSerializers = new HashMap<>();
    private final List<T> main = new ArrayList<>();
    private final List<SideOutput<?>> side = new ArrayList<>();

    public HeldOutputs(TaskContext task, TypeInformation<T> type) {
        this.task = task;
        this.serializer = task.serializer(type);
    }

    @Override
    public void collect(T value) {
        main.add(copy(serializer, value));
    }

    @SuppressWarnings("unchecked") // Each tag maps to the serializer of its own type.
    public <X> void collect(OutputTag<X> tag, X value) {
        TypeSerializer<?> ofTag =
                sideSerializers.computeIfAbsent(tag, unused -> task.serializer(tag.getTypeInfo()));
        side.add(new SideOutput<>(tag, copy((TypeSerializer<X>) ofTag, value)));
    }

    /** Emits everything with the timestamp of the carrier, whose value is overwritten. */
    public void releaseTo(Output<StreamRecord<T>> output, StreamRecord<?> carrier) {
        boolean hasTimestamp = carrier.hasTimestamp();
        long timestamp = carrier.getTimestamp();
        for (int i = 0; i < main.size(); i++) {
            output.collect(stamp(carrier.replace(main.get(i)), hasTimestamp, timestamp));
        }
        for (int i = 0; i < side.size(); i++) {
            side.get(i).emit(output, stamp(carrier, hasTimestamp, timestamp));
        }
        clear();
    }

    public void releaseTo(Collector<T> out) {
        try {
            main.forEach(out::collect);
        } finally {
            clear();
        }
    }

    public void clear() {
        main.clear();
        side.clear();
    }

    @Override
    public void close() {}

    /** A chained operator may have changed the timestamp of the carrier. */
    private static <X> StreamRecord<X> stamp(
            StreamRecord<X> carrier, boolean hasTimestamp, long timestamp) {
        if (hasTimestamp) {
            carrier.setTimestamp(timestamp);
        } else {
            carrier.eraseTimestamp();
        }
        return carrier;
    }

    /** Neither failure is the record's fault, and no classifier may say so. */
    private <X> X copy(TypeSerializer<X> copier, X value) {
        if (main.size() + side.size() >= MAX_OUTPUTS) {
            throw new NoRestartException(
                    "A guarded function may emit at most "
                            + MAX_OUTPUTS
                            + " outputs for one record, because they are held until it returns.");
        }
        try {
            return value == null ? value : copier.copy(value);
        } catch (RuntimeException e) {
            throw new DirtyHandlingException(
                    "Flink's serializer could not copy an output of a guarded function.", e);
        }
    }

    private static final class SideOutput<X> {

        private final OutputTag<X> tag;
        private final X value;

        SideOutput(OutputTag<X> tag, X value) {
            this.tag = tag;
            this.value = value;
        }

        void emit(Output<?> output, StreamRecord<?> carrier) {
            output.collect(tag, carrier.replace(value));
        }
    }
}
