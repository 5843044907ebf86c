package io.github.flinkdirty.kafka;

import org.apache.flink.api.common.operators.SlotSharingGroup;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/** The output of a guard, which passes on to the source what must hold for both. */
final class GuardedStream<T> extends SingleOutputStreamOperator<T> {

    private final SingleOutputStreamOperator<?> source;

    GuardedStream(SingleOutputStreamOperator<?> source, SingleOutputStreamOperator<T> guard) {
        super(guard.getExecutionEnvironment(), guard.getTransformation());
        this.source = source;
    }

    @Override
    public SingleOutputStreamOperator<T> uid(String uid) {
        source.uid(uid);
        return super.uid(uid + "-guard");
    }

    @Override
    public SingleOutputStreamOperator<T> setUidHash(String hash) {
        source.setUidHash(hash);
        return this;
    }

    @Override
    public SingleOutputStreamOperator<T> name(String name) {
        source.name(name);
        return super.name(name);
    }

    @Override
    public SingleOutputStreamOperator<T> setParallelism(int parallelism) {
        source.setParallelism(parallelism);
        return super.setParallelism(parallelism);
    }

    @Override
    public SingleOutputStreamOperator<T> setMaxParallelism(int maxParallelism) {
        source.setMaxParallelism(maxParallelism);
        return super.setMaxParallelism(maxParallelism);
    }

    @Override
    public SingleOutputStreamOperator<T> forceNonParallel() {
        source.forceNonParallel();
        return super.forceNonParallel();
    }

    @Override
    public SingleOutputStreamOperator<T> slotSharingGroup(String group) {
        source.slotSharingGroup(group);
        return super.slotSharingGroup(group);
    }

    @Override
    public SingleOutputStreamOperator<T> slotSharingGroup(SlotSharingGroup group) {
        source.slotSharingGroup(group);
        return super.slotSharingGroup(group);
    }
}
