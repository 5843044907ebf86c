package io.github.flinkdirty;

import io.github.flinkdirty.internal.limit.Counts;
import io.github.flinkdirty.internal.limit.Tally;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * What a {@link DirtyManager} keeps in a checkpoint. A Sink V2 writer passes it from {@link
 * DirtyManager#snapshotState(long)} to {@link DirtyManager#initializeState(Collection)}, and stores
 * it in between with {@link #serializer}.
 */
@PublicEvolving
public final class DirtyState {

    final String jobKey;

    /** The checkpoint from which the job key was in use; of several keys the oldest is kept. */
    final long jobKeySince;

    final String runKey;

    /** Empty in version 1. */
    final String writerId;

    final long checkpointId;
    final long failed;
    final Counts counts;

    DirtyState(
            String jobKey,
            long jobKeySince,
            String runKey,
            String writerId,
            long checkpointId,
            long failed,
            Counts counts) {
        this.jobKey = jobKey;
        this.jobKeySince = jobKeySince;
        this.runKey = runKey;
        this.writerId = writerId;
        this.checkpointId = checkpointId;
        this.failed = failed;
        this.counts = counts;
    }

    /** How many records had been given to {@link DirtyManager#countClean}. */
    public long getCleanCount() {
        return counts.total.seen - counts.total.dirty;
    }

    /** Reads the state of this and every earlier release. */
    public static SimpleVersionedSerializer<DirtyState> serializer() {
        return new Serializer();
    }

    private static final class Serializer implements SimpleVersionedSerializer<DirtyState> {

        @Override
        public int getVersion() {
            return 2;
        }

        @Override
        public byte[] serialize(DirtyState state) throws IOException {
            DataOutputSerializer out = new DataOutputSerializer(128);
            out.writeUTF(state.jobKey);
            out.writeLong(state.jobKeySince);
            out.writeUTF(state.runKey);

            out.writeLong(state.checkpointId);
            out.writeLong(state.failed);
            write(state.counts.total, out);
            out.writeInt(state.counts.buckets.size());
            for (Map.Entry<Long, Tally> bucket : state.counts.buckets.entrySet()) {
                out.writeLong(bucket.getKey());
                write(bucket.getValue(), out);
            }
            out.writeUTF(state.writerId);
            return out.getCopyOfBuffer();
        }

        @Override
        public DirtyState deserialize(int version, byte[] bytes) throws IOException {
            if (version < 1 || version > getVersion()) {
                throw new IOException(
                        "The dirty data state has format version "
                                + version
                                + ", and this release of flink-dirty reads up to "
                                + getVersion()
                                + ". Upgrade it.");
            }
            DataInputDeserializer in = new DataInputDeserializer(bytes);
            String jobKey = in.readUTF();
            long jobKeySince = in.readLong();
            String runKey = in.readUTF();

            long checkpointId = in.readLong();
            long failed = in.readLong();
            Tally total = readTally(in);
            Map<Long, Tally> buckets = new HashMap<>();
            for (int left = in.readInt(); left > 0; left--) {
                buckets.put(in.readLong(), readTally(in));
            }
            String writerId = version == 1 ? "" : in.readUTF();
            return new DirtyState(
                    jobKey,
                    jobKeySince,
                    runKey,
                    writerId,
                    checkpointId,
                    failed,
                    new Counts(total, buckets));
        }

        private static void write(Tally tally, DataOutput out) throws IOException {
            out.writeLong(tally.seen);
            out.writeLong(tally.dirty);
        }

        private static Tally readTally(DataInput in) throws IOException {
            return new Tally(in.readLong(), in.readLong());
        }
    }
}
