package io.github.flinkdirty.mysql.replay;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.testing.ReleasedData;
import io.github.flinkdirty.testing.TestDatabase;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A replay reads what a release has stored. */
class ReleasedReplayTest {

    /** These bytes are in users' savepoints, so they must never change here. */
    private static final byte[] PROGRESS_VERSION_1 =
            HexFormat.of()
                    .parseHex(
                            String.join(
                                    "",
                                    "0000000000000002", // writer
                                    "0000000000000009", // seq
                                    "0000000000000005", // sent
                                    "0000000000000003", // cut
                                    "0000000000000001", // masked
                                    "00000001", // unmarked: writer, seq, failed replays, time
                                    "0000000000000002",
                                    "0000000000000008",
                                    "00000004",
                                    "00000000000003e8"));

    @Test
    void progressOfVersion1() throws IOException {
        Progress progress = new Progress.Serializer().deserialize(1, PROGRESS_VERSION_1);

        assertThat(
                        List.of(
                                progress.writer,
                                progress.seq,
                                progress.sent,
                                progress.cut,
                                progress.masked))
                .containsExactly(2L, 9L, 5L, 3L, 1L);
        assertThat(progress.unmarked).singleElement().hasToString("2-8/4/1000");
    }

    @ParameterizedTest
    @EnumSource
    void findsTheOpenEntries(ReleasedData release) throws IOException {
        try (TestDatabase db = TestDatabase.create()) {
            release.loadInto(db);

            assertThat(
                            Replay.of(DirtyConfig.from(db.options()), ReleasedData.JOB)
                                    .preview()
                                    .getReplayableCount())
                    .isPositive()
                    .isEqualTo(
                            release.viewRows().stream()
                                    .filter(row -> row.contains("|open|"))
                                    .count());
        }
    }
}
