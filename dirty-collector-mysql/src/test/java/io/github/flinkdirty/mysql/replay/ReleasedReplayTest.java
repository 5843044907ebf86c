package io.github.flinkdirty.mysql.replay;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.testing.ReleasedData;
import io.github.flinkdirty.testing.TestDatabase;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A replay reads what a release has stored. */
class ReleasedReplayTest {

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
