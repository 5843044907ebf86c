package io.github.flinkdirty.e2e.jobs;

import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** A shuffle between TaskManagers, without any of the library. */
public final class PlainShuffleJob {

    private PlainShuffleJob() {}

    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.setParallelism(4)
                .fromSequence(1, 1000)
                .rebalance()
                .filter(n -> n > 0)
                .sinkTo(new DiscardingSink<>());
        env.execute();
    }
}
