package io.github.flinkdirty.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.history.JobModel.Entry;
import io.github.flinkdirty.history.JobModel.Run;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class HistoryTest {

    private static final int SEQUENCES =
            Integer.getInteger("history.sequences", Boolean.getBoolean("test.long") ? 1000 : 150);
    private static final int STEPS = 60;

    @Test
    void afterAnySequenceEachRecordIsLiveOnce() {
        long[] hidden = {0};
        afterEachStep(
                false,
                model -> {
                    assertThat(live(model, model.writers)).isEqualTo(model.expected());
                    hidden[0] += model.entries.size() - model.expected().size();
                });
        assertThat(hidden[0]).as("the model has something to hide").isPositive();
    }

    @Test
    void subtasksThatHaveFinishedLoseNothing() {
        afterEachStep(true, model -> assertShowsAll(model.expected(), live(model, model.writers)));
    }

    @Test
    void aRunThatWroteElsewhereHidesNothing() {
        afterEachStep(
                false,
                model -> {
                    String absent = model.runs.get(model.runs.size() / 2).key;
                    Set<Writer> stored = new HashSet<>(model.writers);
                    stored.removeIf(writer -> writer.getRunKey().equals(absent));
                    if (model.runs.size() > 2) {
                        assertShowsAll(model.expectedWithout(absent), live(model, stored));
                    }
                });
    }

    @Test
    void removingNeedlessWritersHidesNothing() {
        long[] removed = {0};
        afterEachStep(
                false,
                model -> {
                    List<Entry> left =
                            model.entries.subList(model.entries.size() / 2, model.entries.size());
                    Set<String> needless =
                            history(model.writers, left).needless(Instant.ofEpochSecond(1000));
                    Set<Writer> kept = new HashSet<>(model.writers);
                    kept.removeIf(writer -> needless.contains(writer.getId()));
                    removed[0] += needless.size();

                    assertThat(left).allMatch(entry -> kept.contains(entry.writer()));
                    Set<Entry> expected = model.expected();
                    expected.retainAll(left);
                    assertShowsAll(expected, live(history(kept, left), left));
                });
        assertThat(removed[0]).isPositive();
    }

    @Test
    void aFinishedSubtaskStaysThroughAResumeWhileTheOtherIsCut() {
        JobModel model = new JobModel(new Random(0));
        Run first = model.start(2);
        first.collect(0);
        first.collect(1);
        first.finish(1);
        first.snapshot(false);
        first.collect(0);

        model.new Run(model.snapshots.get(1), 2, false);

        assertThat(live(model, model.writers))
                .containsOnly(model.entries.get(0), model.entries.get(1));
    }

    @Test
    void aZombieThatOpensLateDoesNotReplaceItsSuccessor() {
        Writer successor = attempt(1, 1000).restored(0).build();
        Writer zombie = attempt(0, 2000).restored(0).build();

        History history = History.of(Map.of(successor, 1500L, zombie, 2500L));

        assertThat(history.cutoffOf(successor.getId())).isEqualTo(History.NO_CUTOFF);
        assertThat(history.cutoffOf(zombie.getId())).isZero();
    }

    @Test
    void withoutCheckpointsARestartHidesNothingEvenAfterAResume() {
        Writer first = attempt(0, 1000).build();
        Writer second = attempt(1, 2000).build();
        Writer resumed =
                attempt(0, 3000)
                        .keys("run", "next")
                        .restored(1)
                        .origin("run", 1, List.of(second.getId()))
                        .build();

        History history = History.of(Map.of(first, 1500L, second, 2500L, resumed, 0L));

        assertThat(history.cutoffOf(first.getId())).isEqualTo(History.NO_CUTOFF);
        assertThat(history.cutoffOf(second.getId())).isOne();
    }

    @Test
    void aManagerThatIsDroppedFromItsOperatorKeepsItsEntries() {
        Writer stays = attempt(0, 1000).restored(0).build();
        Writer dropped = attempt(0, 1001).restored(0).build();
        Writer heir = attempt(1, 2000).restored(5).origin("run", 5, List.of(stays.getId())).build();

        assertThat(
                        History.of(Map.of(stays, 0L, dropped, 1500L, heir, 0L))
                                .cutoffOf(dropped.getId()))
                .isEqualTo(5);
    }

    @Test
    void aGuardThatIsRemovedAndPutBackKeepsItsEarlierEntries() {
        Writer before = attempt(0, 1000).restored(0).build();
        Writer neighbour =
                attempt(0, 3000).keys("run", "third").operator("other", "").restored(9).build();
        Writer back = attempt(0, 3000).keys("third", "third").restored(9).build();

        assertThat(
                        History.of(Map.of(before, 1500L, neighbour, 0L, back, 0L))
                                .cutoffOf(before.getId()))
                .isEqualTo(History.NO_CUTOFF);
    }

    @Test
    void aRunningWriterThatAPurgeHasRemovedDoublesNothingOfItsSibling() {
        Writer sibling = attempt(0, 1000).subtask(0, 2).restored(0).build();
        Writer purged = attempt(0, 1001).subtask(1, 2).restored(0).build();
        Writer first =
                attempt(1, 9000)
                        .subtask(0, 2)
                        .restored(5)
                        .origin("run", 5, List.of(sibling.getId()))
                        .build();
        Writer second =
                attempt(1, 9000)
                        .subtask(1, 2)
                        .restored(5)
                        .origin("run", 5, List.of(purged.getId()))
                        .build();

        assertThat(
                        History.of(Map.of(sibling, 8000L, first, 0L, second, 0L))
                                .cutoffOf(sibling.getId()))
                .isEqualTo(5);
    }

    /** The purged sibling had the job key that the third run has taken. */
    @Test
    void aResumeFindsTheRunWhoseOnlyStoredWriterHasAKeyOfItsOwn() {
        Writer purged = attempt(0, 1000).keys("first", "second").subtask(0, 2).restored(3).build();
        Writer added = attempt(0, 1001).keys("second", "second").subtask(1, 2).restored(3).build();
        Writer third =
                attempt(0, 9000)
                        .keys("first", "third")
                        .restored(5)
                        .origin("second", 5, List.of(purged.getId(), added.getId()))
                        .build();

        assertThat(History.of(Map.of(added, 8000L, third, 0L)).cutoffOf(added.getId()))
                .isEqualTo(5);
    }

    @Test
    void aCheckpointOrdersTwoGraphsWhoseClocksDisagree() {
        Writer lost = attempt(0, 9000).restored(0).build();
        Writer running =
                attempt(0, 5000)
                        .attempt("next", 0)
                        .restored(1)
                        .origin("run", 1, List.of(lost.getId()))
                        .build();

        History history = History.of(Map.of(lost, 9500L, running, 5500L));

        assertThat(history.cutoffOf(running.getId())).isEqualTo(History.NO_CUTOFF);
        assertThat(history.cutoffOf(lost.getId())).isOne();
    }

    @Test
    void otherJobsAndOperatorsAreLeftAlone() {
        Writer first = attempt(0, 1000).restored(0).build();
        Writer otherJob = attempt(1, 2000).keys("other", "other").restored(0).build();
        Writer otherOperator = attempt(1, 2000).operator("other", "").restored(0).build();

        assertThat(
                        History.of(Map.of(first, 1500L, otherJob, 0L, otherOperator, 0L))
                                .cutoffOf(first.getId()))
                .isEqualTo(History.NO_CUTOFF);
    }

    /** Stores hold this text, so it must never change here. */
    @Test
    void readsAndWritesVersion1OfAWriter() throws IOException {
        String json =
                "{\"version\":1,\"id\":\"0mjo3k1a2x7f9q4a\",\"jobId\":\"j\",\"jobName\":\"Zoë\",\"jobKey\":\"a\",\"runKey\":\"b\",\"operatorId\":\"o\",\"operator\":\"parse\",\"subtask\":1,\"parallelism\":2,\"graphId\":\"g\",\"attempt\":3,\"restored\":0,\"origin\":{\"checkpoint\":7,\"parents\":[\"0mjo3k000aaaaaaa\"],\"runKey\":\"a\"}}";

        assertThat(Writer.fromJson(json).toJson()).isEqualTo(json);
        assertThatThrownBy(() -> Writer.fromJson(json.replace("\"version\":1", "\"version\":2")))
                .hasMessageContainingAll("format version 2", "Upgrade");
    }

    private static Writer.Builder attempt(int number, long millis) {
        return Writer.builder(Instant.ofEpochMilli(millis))
                .keys("run", "run")
                .attempt("graph", number);
    }

    private static void afterEachStep(boolean mayFinish, Consumer<JobModel> check) {
        for (int seed = 0; seed < SEQUENCES; seed++) {
            Random random = new Random(seed * 7919L);
            JobModel model = new JobModel(random);
            List<Run> running = new ArrayList<>(List.of(model.start(1 + random.nextInt(4))));
            List<String> steps = new ArrayList<>();
            while (steps.size() < STEPS) {
                steps.add(model.step(running, mayFinish));
                try {
                    check.accept(model);
                } catch (AssertionError e) {
                    throw new AssertionError("Seed " + seed + ", after " + steps, e);
                }
            }
        }
    }

    private static void assertShowsAll(Set<Entry> expected, Set<Entry> live) {
        assertThat(expected.stream().filter(entry -> !live.contains(entry)).toList())
                .as("hidden")
                .isEmpty();
    }

    private static Set<Entry> live(JobModel model, Set<Writer> stored) {
        return live(history(stored, model.entries), model.entries);
    }

    private static Set<Entry> live(History history, List<Entry> entries) {
        return entries.stream()
                .filter(entry -> entry.epoch() < history.cutoffOf(entry.writer().getId()))
                .collect(Collectors.toSet());
    }

    private static History history(Set<Writer> writers, List<Entry> entries) {
        Map<Writer, Long> last = new HashMap<>();
        writers.forEach(writer -> last.put(writer, 0L));
        entries.forEach(entry -> last.replace(entry.writer(), entry.millis()));
        return History.of(last);
    }
}
