package io.github.flinkdirty.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** These bytes are in users' savepoints, so they must never change here. */
class ProgressTest {

    private static final byte[] VERSION_1 =
            hex(
                    "0000000000000002", // writer
                    "0000000000000009", // seq
                    "0000000000000005", // sent
                    "0000000000000003", // cut
                    "0000000000000001", // masked
                    "00000001", // unmarked: writer, seq, failed replays, time
                    "0000000000000002",
                    "0000000000000008",
                    "00000004",
                    "00000000000003e8");

    private static final byte[] VERSION_2 =
            hex(
                    "0003322d39", // the last id
                    "0000000000000005", // sent
                    "0000000000000003", // cut
                    "0000000000000001", // masked
                    "00000001", // unmarked: id, failed replays, time
                    "0003322d38",
                    "00000004",
                    "00000000000003e8");

    private final Progress.Serializer serializer = new Progress.Serializer();

    @Test
    void readsEachVersionAndWritesTheNewest() throws IOException {
        for (Progress progress :
                List.of(
                        serializer.deserialize(1, VERSION_1),
                        serializer.deserialize(2, VERSION_2))) {
            assertThat(progress.lastId).isEqualTo("2-9");
            assertThat(List.of(progress.sent, progress.cut, progress.masked))
                    .containsExactly(5L, 3L, 1L);
            assertThat(progress.unmarked).singleElement().hasToString("2-8/4/1000");
            assertThat(serializer.serialize(progress)).isEqualTo(VERSION_2);
        }
    }

    @Test
    void aReplayThatHadNotBegunStartsAtTheBeginning() throws IOException {
        assertThat(serializer.deserialize(1, new byte[44]).lastId).isNull();
        assertThat(serializer.deserialize(2, serializer.serialize(new Progress())).lastId).isNull();
    }

    @Test
    void refusesANewerVersion() {
        assertThatThrownBy(() -> serializer.deserialize(3, VERSION_2))
                .hasMessageContaining("version 3");
    }

    private static byte[] hex(String... parts) {
        return HexFormat.of().parseHex(String.join("", parts));
    }
}
