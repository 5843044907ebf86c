package io.github.flinkdirty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.PayloadKind;
import io.github.flinkdirty.failure.DirtyHandlingException;
import io.github.flinkdirty.failure.NoRestartException;
import io.github.flinkdirty.testing.LogCapture;
import io.github.flinkdirty.testing.Tasks;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DirtyManagerTest {

    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final Exception BAD = new NumberFormatException("not a number");

    private final TestStore store = new TestStore();
    private final RuntimeContext context = Tasks.context("parse");

    @Test
    void entryHoldsWhatWasCollected() {
        Instant before = Instant.now().minusMillis(1);
        try (DirtyManager manager = open()) {
            manager.collect(
                    "a,b", new IllegalStateException("outer", BAD), "price", "decode", "f.csv:7");
        }
        DirtyDataEntry entry = store.entries.get(0);
        assertThat(entry.getJobId()).isEqualTo(context.getJobInfo().getJobId().toHexString());
        assertThat(
                        List.of(
                                entry.getOperatorName(),
                                entry.getDirtyContent(),
                                entry.getFieldName(),
                                entry.getStage(),
                                entry.getPosition()))
                .containsExactly("parse", "a,b", "price", "decode", "f.csv:7");
        assertThat(entry.getErrorMessage())
                .startsWith(
                        "java.lang.IllegalStateException: outer; caused by"
                                + " java.lang.NumberFormatException: not a number\n"
                                + "\tat ")
                .contains(
                        "entryHoldsWhatWasCollected",
                        "\nCaused by: java.lang.NumberFormatException\n");
        assertThat(entry.getCause().getExceptionClass())
                .isEqualTo("java.lang.NumberFormatException");
        assertThat(entry.getCreateTime()).isBetween(before, Instant.now());
        assertThat(context.getLongCounter("nErrors").getLocalValue()).isEqualTo(1);
    }

    @Test
    void nullsAreStored() {
        try (DirtyManager manager = open()) {
            manager.collect(null, null, null);
        }
        assertThat(store.entries)
                .singleElement()
                .extracting(DirtyDataEntry::getPayloadKind, DirtyDataEntry::getErrorMessage)
                .containsExactly(PayloadKind.NONE, "");
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "1, 0", "2, 1", "500, 499"})
    void limitToleratesOneLessAndStoresTheFatalEntryFirst(String maxRows, int tolerated) {
        try (DirtyManager manager =
                open(
                        "max-rows",
                        maxRows,
                        "limit.scope",
                        "subtask",
                        "jdbc.batch-flush-interval",
                        "1 h")) {
            collect(manager, tolerated);
            assertThat(manager.isAlive()).isTrue();

            assertThatThrownBy(() -> manager.collect("the\nlast", BAD, "price", "parse", "f.csv:9"))
                    .isInstanceOf(NoRestartException.class)
                    .hasNoCause()
                    .hasMessageContainingAll(
                            tolerated + 1 + ", has reached dirty-data.max-rows = " + maxRows,
                            "parse",
                            "price",
                            "f.csv:9",
                            "not a number",
                            "the\\nlast");

            assertThat(store.entries)
                    .hasSize(tolerated + 1)
                    .filteredOn(DirtyDataEntry::isFatal)
                    .singleElement()
                    .isSameAs(store.entries.get(tolerated));
            assertThat(manager.isAlive()).isFalse();
            assertThatThrownBy(() -> manager.snapshotState(1))
                    .isInstanceOf(NoRestartException.class);
        }
    }

    @Test
    void callersGlobalCountReachesTheLimitToo() {
        try (DirtyManager manager = open("max-rows", "10", "limit.scope", "subtask")) {
            manager.collect("a", BAD, null, 9);
            assertThatThrownBy(() -> manager.collect("b", BAD, null, 10))
                    .isInstanceOf(NoRestartException.class)
                    .hasMessageContaining("records, 10,");
        }
    }

    @Test
    void jobWideLimitWithoutALedgerFailsAtOpenAndNamesTheWayOut() {
        assertThatThrownBy(() -> open("max-rows", "10"))
                .hasMessageContaining("Set dirty-data.limit.scope to subtask");
    }

    @Test
    void ratioIsJudgedWhileOnlyCleanRecordsArrive() {
        try (DirtyManager manager =
                open("max-ratio", "1%", "limit.scope", "subtask", "limit.check-interval", "10")) {
            collect(manager, 50);
            Throwable stop =
                    await().pollInterval(Duration.ofMillis(1))
                            .until(() -> catchThrowable(manager::countClean), Objects::nonNull);
            assertThat(stop)
                    .isInstanceOf(NoRestartException.class)
                    .hasMessageContainingAll("50 of ", "dirty-data.max-ratio = 1%");
            assertThat(store.entries).hasSize(50);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 99, false", "2, 98, true", "2, 97, false"})
    void ratioIsJudgedAtEndOfInputOnAFullSample(int dirty, int clean, boolean fails) {
        try (DirtyManager manager = open("max-ratio", "0.01", "limit.scope", "subtask")) {
            collect(manager, dirty);
            IntStream.range(0, clean).forEach(i -> manager.countClean());
            assertThat(catchThrowable(manager::finish) instanceof NoRestartException)
                    .isEqualTo(fails);
        }
    }

    @Test
    void collectIsSafeFromManyThreads() throws Exception {
        ExecutorService callbacks = Executors.newFixedThreadPool(8);
        try (DirtyManager manager = open("queue-size", "64 kb")) {
            for (Future<Object> done :
                    callbacks.invokeAll(
                            Collections.nCopies(
                                    8, Executors.callable(() -> collect(manager, 2500))))) {
                done.get();
            }
            manager.flush();
            assertThat(store.entries)
                    .extracting(DirtyDataEntry::getSequence)
                    .isEqualTo(LongStream.rangeClosed(1, 20_000).boxed().toList());
            assertThat(manager.getConsumedMetric().getLocalValue()).isEqualTo(20_000);
        } finally {
            callbacks.shutdown();
        }
    }

    @Test
    void entriesAreStoredAfterTheFlushIntervalWithoutBeingAskedFor() {
        try (DirtyManager manager = open("jdbc.batch-flush-interval", "20")) {
            collect(manager, 3);
            await().until(() -> store.entries.size() == 3);
        }
    }

    @Test
    void checkpointStoresWhatLingersAndStartsAnEpoch() {
        try (DirtyManager manager = open("jdbc.batch-flush-interval", "1 h")) {
            collect(manager, 1);
            manager.snapshotState(7);
            assertThat(store.entries).hasSize(1);
            collect(manager, 1);
        }
        assertThat(store.entries)
                .extracting(DirtyDataEntry::getLastCheckpointId)
                .containsExactly(0L, 7L);
    }

    @Test
    void countsGoOnFromRestoredState() throws IOException {
        byte[] stored;
        try (DirtyManager first = open()) {
            collect(first, 3);
            first.countClean();
            stored = DirtyState.serializer().serialize(first.snapshotState(4));
        }
        DirtyState state = DirtyState.serializer().deserialize(2, stored);
        assertThat(state.getCleanCount()).isEqualTo(1);

        try (DirtyManager second =
                new DirtyManager(
                        store.config("max-rows", "8", "limit.scope", "subtask"),
                        Tasks.context("parse"))) {
            second.initializeState(List.of(state, state));
            collect(second, 1);
            assertThatThrownBy(() -> collect(second, 1)).hasMessageContaining("records, 8,");
        }
    }

    @Test
    void logHasOneLinePerCauseWithoutPayloadAndTotalsAtClose() {
        try (LogCapture log = new LogCapture()) {
            try (DirtyManager manager = open()) {
                for (int i = 0; i < 10; i++) {
                    manager.collect(
                            "secret",
                            i % 2 == 0
                                    ? new NumberFormatException("secret " + i)
                                    : new ArithmeticException("secret"),
                            "f");
                }
            }
            assertThat(log.containing("New cause")).hasSize(2);
            assertThat(log.containing("secret")).isEmpty();
            assertThat(log.containing("10 records, of which 0 could not be stored")).hasSize(1);
        }
    }

    @Test
    void closedManagerRefusesRecords() {
        DirtyManager manager = open();
        manager.close();
        manager.close();
        assertThatThrownBy(() -> collect(manager, 1))
                .isInstanceOf(DirtyHandlingException.class)
                .hasMessageContaining("closed");
        assertThat(store.closes).hasValue(1);
    }

    private DirtyManager open(String... options) {
        DirtyManager manager = new DirtyManager(store.config(options), context);
        manager.execute();
        return manager;
    }

    static void collect(DirtyManager manager, int records) {
        for (int i = 0; i < records; i++) {
            manager.collect("record " + i, BAD, null);
        }
    }
}
