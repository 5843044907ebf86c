package io.github.flinkdirty.deadletter;

import io.github.flinkdirty.testing.Tasks;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** Runs bounded jobs of two subtasks, one at a time, on a shared cluster. Kryo is forbidden. */
final class Jobs {

    private static final Queue<Object> OUTPUT = new ConcurrentLinkedQueue<>();

    private static MiniCluster cluster;

    private Jobs() {}

    @SuppressWarnings("unchecked") // Only this job has written to the queue.
    static synchronized <T> List<T> collect(Function<StreamExecutionEnvironment, DataStream<T>> job)
            throws Exception {
        Configuration flink = Tasks.loopback();
        flink.setString("parallelism.default", "2");
        flink.setString("pipeline.generic-types", "false");
        if (cluster == null) {
            cluster =
                    new MiniCluster(
                            new MiniClusterConfiguration.Builder()
                                    .setConfiguration(flink)
                                    .setNumSlotsPerTaskManager(2)
                                    .build());
            cluster.start();
        }
        OUTPUT.clear();
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(flink);
        job.apply(env).filter(value -> OUTPUT.add(value)).sinkTo(new DiscardingSink<>());
        cluster.executeJobBlocking(env.getStreamGraph().getJobGraph());
        return (List<T>) new ArrayList<>(OUTPUT);
    }
}
