package io.github.flinkdirty.entry;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RawRecordTest {

    /**
     * Each file has a serializer's snapshot and a record, as format version 1 put them in state.
     */
    @ParameterizedTest
    @ValueSource(strings = {"pojo", "kryo"})
    void opensFromReleasedState(String kind) throws IOException {
        DataInputDeserializer state;
        try (InputStream file = getClass().getResourceAsStream("/released/v1/raw-record-" + kind)) {
            state = new DataInputDeserializer(file.readAllBytes());
        }
        TypeInformation<RawRecord> type =
                kind.equals("pojo")
                        ? TypeInformation.of(RawRecord.class)
                        : Types.GENERIC(RawRecord.class);
        TypeSerializer<RawRecord> current =
                type.createSerializer(new ExecutionConfig().getSerializerConfig());
        TypeSerializerSnapshot<RawRecord> released =
                TypeSerializerSnapshot.readVersionedSnapshot(state, getClass().getClassLoader());

        RawRecord record = current.deserialize(state);

        assertThat(current.snapshotConfiguration().resolveSchemaCompatibility(released))
                .matches(
                        it -> it.isCompatibleAsIs() || it.isCompatibleWithReconfiguredSerializer());
        assertThat(record.getValue()).containsExactly(1, 2, -1);
        assertThat(record.getPosition()).isEqualTo("orders-2@17");
        assertThat(state.available()).isZero();
    }
}
