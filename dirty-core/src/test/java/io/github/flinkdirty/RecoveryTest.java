package io.github.flinkdirty;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.history.Writer;
import io.github.flinkdirty.internal.flink.TaskContext;
import io.github.flinkdirty.internal.limit.Counts;
import io.github.flinkdirty.internal.limit.Tally;
import io.github.flinkdirty.testing.Options;
import io.github.flinkdirty.testing.Tasks;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class RecoveryTest {

    @Test
    void statesOfARescaleAddUpAndNameAllTheirWriters() {
        Recovery recovery = recover(9, Map.of(), state("young", 4, "w1"), state("old", 0, "w2"));

        assertThat(recovery.counts.total.dirty).isEqualTo(14);
        assertThat(recovery.failed).isEqualTo(6);
        assertThat(recovery.writer.getJobKey()).isEqualTo("old");
        assertThat(recovery.writer.getOrigin().orElseThrow().getParents())
                .containsExactly("w1", "w2");
        assertThat(recovery.next(10, 0, Counts.ZERO).writerId).isEqualTo(recovery.writer.getId());
    }

    @Test
    void aSavepointWhoseIdWasResetKeepsItsJobAndItsPlace() {
        Writer writer = recover(0, Map.of(), state("old", 0, "w")).writer;

        assertThat(writer.getJobKey()).isEqualTo("old");
        assertThat(writer.getRestoredCheckpointId()).hasValue(0);
        assertThat(writer.getOrigin().orElseThrow().getCheckpointId()).isEqualTo(9);
    }

    @Test
    void stateOfVersion1NamesNoParent() {
        Writer.Origin origin =
                recover(9, Map.of(), state("old", 0, "")).writer.getOrigin().orElseThrow();

        assertThat(origin.getParents()).isEmpty();
        assertThat(origin.getRunKey()).isEqualTo("run");
    }

    @Test
    void aSubtaskWithoutStateStartsAJobKeyOfItsOwn() {
        Writer writer = recover(9, Map.of()).writer;

        assertThat(writer.getJobKey()).isEqualTo(writer.getRunKey());
        assertThat(writer.getOrigin()).isEmpty();
    }

    @Test
    void aResetOfTheCountsKeepsTheHistory() {
        Recovery recovery =
                recover(9, Options.of("limit.reset-on-resume", "true"), state("old", 0, "w"));

        assertThat(recovery.counts.total.dirty).isZero();
        assertThat(recovery.writer.getOrigin()).isPresent();
    }

    private static Recovery recover(
            long checkpoint, Map<String, String> options, DirtyState... states) {
        return Recovery.from(
                DirtyConfig.from(options),
                TaskContext.of(Tasks.context("parse")),
                Instant.now(),
                OptionalLong.of(checkpoint),
                List.of(states));
    }

    private static DirtyState state(String jobKey, long since, String writer) {
        return new DirtyState(
                jobKey, since, "run", writer, 9, 3, new Counts(new Tally(100, 7), Map.of()));
    }
}
