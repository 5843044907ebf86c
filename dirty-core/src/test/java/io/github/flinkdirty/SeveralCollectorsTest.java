package io.github.flinkdirty;

import static org.apache.flink.util.Preconditions.checkArgument;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.failure.DirtyHandlingException;
import io.github.flinkdirty.failure.NoRestartException;
import io.github.flinkdirty.testing.LogCapture;
import io.github.flinkdirty.testing.Tasks;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two collectors at once, of which the second acts out faults. */
class SeveralCollectorsTest {

    private final TestStore first = new TestStore();
    private final TestStore second = new TestStore();
    private final CountDownLatch thaw = new CountDownLatch(1);
    private final LogCapture log = new LogCapture();

    @AfterEach
    void leavesNoThread() {
        thaw.countDown();
        log.close();
        await().until(() -> Tasks.libraryThreads().isEmpty());
    }

    @Test
    void eachGetsEveryEntryUnderTheSameIdAndARetryRepeatsNoneInTheOther() {
        AtomicInteger failuresLeft = new AtomicInteger(3);
        second.beforeStoring =
                entry -> {
                    if (entry.getSequence() == 5 && failuresLeft.getAndDecrement() > 0) {
                        throw new IOException("down");
                    }
                };
        try (DirtyManager manager = open()) {
            collect(manager, 10);
            manager.snapshotState(1);

            assertThat(first.contents())
                    .hasSize(10)
                    .doesNotHaveDuplicates()
                    .isEqualTo(second.contents());
            assertThat(ids(first)).doesNotHaveDuplicates().isEqualTo(ids(second));
            assertThat(manager.getConsumedMetric().getLocalValue()).isEqualTo(10);
        }
        assertThat(first.opens).hasValue(1);
        assertThat(second.opens).hasValue(4);
        assertThat(log.containing("New cause")).hasSize(1);
    }

    @Test
    void anOutageOfEitherFailsTheCheckpointAndNamesIt() {
        second.beforeStoring =
                entry -> {
                    throw new IOException("down");
                };
        try (DirtyManager manager = open("retry-time", "50")) {
            collect(manager, 3);

            assertThatThrownBy(() -> manager.snapshotState(1))
                    .isInstanceOf(DirtyHandlingException.class)
                    .hasMessageContainingAll("'second'", "down");
        }
        assertThat(first.entries).hasSize(3);
    }

    @Test
    void aBestEffortCollectorThatHangsHoldsNothingUp() {
        second.beforeStoring = entry -> thaw.await();
        try (DirtyManager manager =
                open("best-effort", "second", "queue-size", "64 kb", "close-timeout", "0")) {
            collect(manager, 1000);
            manager.snapshotState(1);

            assertThat(first.entries).hasSize(1000);
            assertThat(manager.isAlive()).isTrue();
            assertThat(manager.getFailedConsumedMetric().getLocalValue()).isZero();
        }
        assertThat(log.containing("best-effort collector 'second' has missed")).hasSize(1);
        assertThat(log.containing("ERROR")).isEmpty();
    }

    @Test
    void aBestEffortCollectorThatIsDownAtTheStartGetsWhatItsQueueHasKept() {
        second.onOpen =
                () -> {
                    throw new IOException("no such host");
                };
        try (DirtyManager manager = open("best-effort", "second")) {
            await().until(() -> second.opens.get() > 1);
            collect(manager, 5);
            manager.snapshotState(1);
            assertThat(second.entries).isEmpty();

            second.onOpen = () -> {};

            await().until(() -> second.contents().equals(first.contents()));
        }
    }

    @Test
    void aBestEffortCollectorThatRejectsOrDiesFailsNothing() {
        second.beforeStoring =
                entry -> {
                    checkArgument(entry.getSequence() != 2, "too ugly");
                    if (entry.getSequence() == 4) {
                        throw new NoClassDefFoundError("Missing");
                    }
                };
        try (DirtyManager manager = open("best-effort", "second")) {
            collect(manager, 4);
            await().until(() -> !log.containing("'second' has stopped").isEmpty());
            collect(manager, 4);
            manager.finish();
        }
        assertThat(first.entries).hasSize(8);
        assertThat(second.contents()).containsExactly("record 0", "record 2");
    }

    @Test
    void theFatalEntryIsInBothBeforeTheJobStops() {
        try (DirtyManager manager = open("max-rows", "3", "limit.scope", "subtask")) {
            assertThatThrownBy(() -> collect(manager, 5)).isInstanceOf(NoRestartException.class);

            assertThat(List.of(first, second))
                    .allSatisfy(
                            store ->
                                    assertThat(store.entries)
                                            .map(DirtyDataEntry::isFatal)
                                            .containsExactly(false, false, true));
        }
    }

    @Test
    void aRejectionCountsOnceThoughItsBatchIsRetried() {
        AtomicInteger failuresLeft = new AtomicInteger(2);
        second.atomicBatches = true;
        second.rejects = entry -> entry.getSequence() == 2;
        second.beforeStoring =
                entry -> {
                    if (entry.getSequence() == 4 && failuresLeft.getAndDecrement() > 0) {
                        throw new IOException("down");
                    }
                };
        try (DirtyManager manager = open("max-collect-failed-rows", "2")) {
            collect(manager, 4);
            manager.flush();

            assertThat(manager.getFailedConsumedMetric().getLocalValue()).isOne();
        }
        assertThat(second.contents()).containsExactly("record 0", "record 2", "record 3");
        assertThat(log.containing("Not stored"))
                .singleElement()
                .asString()
                .contains("record 1", "'second'");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "best-effort | third | Expected some of the types",
                "best-effort | second; TEST | names every collector",
                "second.idd | 1 | Did you mean dirty-data.second.id?",
                "third.id | 1 | add that collector to dirty-data.output-type"
            })
    void aWrongOptionIsRefusedWhereTheJobIsBuilt(String key, String value, String expected) {
        assertThatThrownBy(() -> DirtyManager.checkCollector(config(key, value)))
                .isInstanceOf(IllegalConfigurationException.class)
                .hasMessageContainingAll("dirty-data." + key, expected);
    }

    @Test
    void aMapTakesAnyKeyAndACollectorThatDeclaresNothingTakesAll() {
        assertThatCode(
                        () ->
                                DirtyManager.checkCollector(
                                        config("second.more.a.b", "1", "test.any", "1")))
                .doesNotThrowAnyException();
    }

    private DirtyConfig config(String... pairs) {
        return first.config(
                Stream.concat(
                                Stream.of("output-type", "test, Second", "second.id", second.id),
                                Stream.of(pairs))
                        .toArray(String[]::new));
    }

    private DirtyManager open(String... pairs) {
        DirtyManager manager = new DirtyManager(config(pairs), Tasks.context("parse"));
        manager.execute();
        return manager;
    }

    private static void collect(DirtyManager manager, int records) {
        for (int i = 0; i < records; i++) {
            manager.collect("record " + i, new NumberFormatException(), null);
        }
    }

    private static List<String> ids(TestStore store) {
        return store.entries.stream().map(DirtyDataEntry::getId).toList();
    }
}
