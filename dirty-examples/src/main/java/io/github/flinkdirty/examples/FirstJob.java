package io.github.flinkdirty.examples;

import io.github.flinkdirty.guard.DirtyData;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

public class FirstJob {
    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        DirtyData dirty = DirtyData.from(env.getConfiguration());
        DataStream<String> lines = env.fromData("1", "2", "three", "4");
        dirty.map(lines, "parse", Long::parseLong).uid("parse").print();
        env.execute("first-job");
    }
}
