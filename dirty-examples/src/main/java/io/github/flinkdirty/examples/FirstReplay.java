package io.github.flinkdirty.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.entry.RawRecord;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.replay.Replay;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** {@link FirstJob} on its open entries. */
final class FirstReplay {

    private FirstReplay() {}

    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        DirtyData dirty = DirtyData.from(env.getConfiguration());
        env.enableCheckpointing(1000);
        DataStream<RawRecord> stored =
                Replay.of(dirty.getConfig(), "first-job").withOperator("parse").read(env, "replay");
        dirty.map(stored, "parse", raw -> Long.parseLong(new String(raw.getValue(), UTF_8)))
                .print();
        env.execute("first-job");
    }
}
