package io.github.flinkdirty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.internal.limit.Counts;
import io.github.flinkdirty.internal.limit.Tally;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The bytes of each version are in users' savepoints, so they must never change here. */
class DirtyStateTest {

    private static final byte[] VERSION_1 =
            HexFormat.of()
                    .parseHex(
                            String.join(
                                    "",
                                    "00016a", // job key
                                    "0000000000000002", // in use since
                                    "000172", // run key
                                    "0000000000000009", // checkpoint
                                    "0000000000000003", // failed
                                    "0000000000000064", // seen
                                    "0000000000000007", // dirty
                                    "00000001", // buckets of the window: start, seen, dirty
                                    "000000000000ea60",
                                    "000000000000000a",
                                    "0000000000000004"));

    @Test
    void readsVersion1() throws IOException {
        DirtyState state = DirtyState.serializer().deserialize(1, VERSION_1);

        assertThat(state)
                .usingRecursiveComparison()
                .isEqualTo(
                        new DirtyState(
                                "j",
                                2,
                                "r",
                                "",
                                9,
                                3,
                                new Counts(new Tally(100, 7), Map.of(60_000L, new Tally(10, 4)))));
    }

    @Test
    void writesAndReadsVersion2() throws IOException {
        // The writer's id comes last.
        byte[] version2 = HexFormat.of().parseHex(HexFormat.of().formatHex(VERSION_1) + "000177");

        DirtyState state = DirtyState.serializer().deserialize(2, version2);

        assertThat(state.writerId).isEqualTo("w");
        assertThat(state.checkpointId).isEqualTo(9);
        assertThat(DirtyState.serializer().serialize(state)).isEqualTo(version2);
        assertThatThrownBy(() -> DirtyState.serializer().deserialize(3, version2))
                .hasMessageContainingAll("format version 3", "Upgrade");
    }
}
