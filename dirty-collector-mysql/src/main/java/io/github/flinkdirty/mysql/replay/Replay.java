package io.github.flinkdirty.mysql.replay;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.RawRecord;
import java.io.IOException;
import java.time.Instant;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The earlier name of {@link io.github.flinkdirty.replay.Replay}, which does all the work. */
@PublicEvolving
public final class Replay {

    private final io.github.flinkdirty.replay.Replay replay;

    private Replay(io.github.flinkdirty.replay.Replay replay) {
        this.replay = replay;
    }

    /** See {@link io.github.flinkdirty.replay.Replay#of}. */
    public static Replay of(DirtyConfig config, String job) {
        return new Replay(io.github.flinkdirty.replay.Replay.of(config, job));
    }

    /** See {@link io.github.flinkdirty.replay.Replay#withOperator}. */
    public Replay withOperator(String name) {
        return new Replay(replay.withOperator(name));
    }

    /** See {@link io.github.flinkdirty.replay.Replay#withStage}. */
    public Replay withStage(String stage) {
        return new Replay(replay.withStage(stage));
    }

    /** See {@link io.github.flinkdirty.replay.Replay#withField}. */
    public Replay withField(String field) {
        return new Replay(replay.withField(field));
    }

    /** See {@link io.github.flinkdirty.replay.Replay#withCause}. */
    public Replay withCause(String cause) {
        return new Replay(replay.withCause(cause));
    }

    /** See {@link io.github.flinkdirty.replay.Replay#since}. */
    public Replay since(Instant time) {
        return new Replay(replay.since(time));
    }

    /** See {@link io.github.flinkdirty.replay.Replay#until}. */
    public Replay until(Instant time) {
        return new Replay(replay.until(time));
    }

    /** See {@link io.github.flinkdirty.replay.Replay#preview}. */
    public ReplayPreview preview() throws IOException {
        return new ReplayPreview(replay.preview());
    }

    /** See {@link io.github.flinkdirty.replay.Replay#read}. */
    public DataStream<RawRecord> read(StreamExecutionEnvironment env, String name) {
        return replay.read(env, name);
    }
}
