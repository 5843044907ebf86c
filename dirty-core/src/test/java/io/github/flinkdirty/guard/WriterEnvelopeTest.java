package io.github.flinkdirty.guard;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.DirtyState;
import java.io.IOException;
import java.util.HexFormat;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.SimpleVersionedStringSerializer;
import org.junit.jupiter.api.Test;

/** The bytes of version 1 are in users' savepoints, so they must never change here. */
class WriterEnvelopeTest {

    private static final byte[] VERSION_1 =
            HexFormat.of()
                    .parseHex(
                            String.join(
                                    "",
                                    "01", // ours: version, length, and a DirtyState with 5 clean
                                    // records
                                    "0000000100000030",
                                    "00".repeat(28) + "0000000000000005" + "00".repeat(12),
                                    "01", // theirs: version, length, and the sink's own bytes
                                    "0000000100000006",
                                    "020000006869"));

    @Test
    @SuppressWarnings("unchecked")
    void readsVersion1() throws IOException {
        SimpleVersionedSerializer<?> theirs = SimpleVersionedStringSerializer.INSTANCE;

        WriterEnvelope envelope =
                new WriterEnvelope.Serializer((SimpleVersionedSerializer<Object>) theirs)
                        .deserialize(0x44495201, VERSION_1);

        assertThat(envelope.ours().map(DirtyState::getCleanCount)).contains(5L);
        assertThat(envelope.theirs()).contains("hi");
    }
}
