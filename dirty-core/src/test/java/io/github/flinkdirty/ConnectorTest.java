package io.github.flinkdirty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.failure.DirtyHandlingException;
import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.testing.LogCapture;
import io.github.flinkdirty.testing.Tasks;
import java.net.ConnectException;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/** What a connector with a manager of its own can rely on. */
class ConnectorTest {

    private final TestStore store = new TestStore();
    private final StreamExecutionEnvironment env =
            StreamExecutionEnvironment.createLocalEnvironment(1, Tasks.loopback());

    @Test
    void whatDownstreamThrowsIsNotCollected() {
        env.fromData("x", "2", "3")
                .flatMap(new CatchesEverything(store.config()))
                .filter(
                        n -> {
                            throw new IllegalStateException("The sink is down.");
                        });

        assertThatThrownBy(env::execute).hasRootCauseMessage("The sink is down.");
        assertThat(store.contents()).containsExactly("x");
    }

    @Test
    void rethrownFailureThatIsSwallowedFailsTheNextCheckpoint() {
        try (DirtyManager manager = new DirtyManager(store.config(), Tasks.context("send"))) {
            ConnectException down = new ConnectException();
            assertThat(catchThrowable(() -> manager.collectOrRethrow("good", down, null)))
                    .isSameAs(down);
            assertThatThrownBy(() -> manager.snapshotState(1))
                    .isInstanceOf(DirtyHandlingException.class)
                    .hasCause(down);
        }
        assertThat(store.entries).isEmpty();
    }

    @Test
    void classifierAndBadRecordExceptionAreHeededButPlainCollectAsksNeither() throws Exception {
        try (DirtyManager manager = new DirtyManager(store.config(), Tasks.context("send"))) {
            manager.setClassifier(ErrorClassifier.causedBy().alsoBlaming(TimeoutException.class));
            manager.collectOrRethrow("slow", new TimeoutException(), "f", "send", "line 1");
            manager.collectOrRethrow("this", new BadRecordException("", "g", null, "that"), "f");
            manager.collect("any", new ConnectException(), null);
        }
        assertThat(store.entries)
                .extracting(
                        DirtyDataEntry::getDirtyContent,
                        DirtyDataEntry::getFieldName,
                        DirtyDataEntry::getPosition)
                .containsExactly(
                        tuple("slow", "f", "line 1"),
                        tuple("that", "g", null),
                        tuple("any", null, null));
    }

    @Test
    void closeSurvivesAnErrorThatHasStoppedTheConsumerAndStrikesAgain() {
        store.beforeStoring =
                entry -> {
                    throw new NoSuchMethodError("old library");
                };
        AppenderBase<ILoggingEvent> brokenLog =
                new AppenderBase<>() {
                    @Override
                    protected void append(ILoggingEvent event) {
                        if (event.getFormattedMessage().contains("bad row")) {
                            throw new NoSuchMethodError("old library");
                        }
                    }
                };
        Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        brokenLog.start();
        root.addAppender(brokenLog);
        DirtyManager manager = new DirtyManager(store.config(), Tasks.context("send"));
        try (LogCapture log = new LogCapture()) {
            manager.collect("bad row", new Exception(), null);
            manager.close();
            assertThat(log.containing("neither stored nor logged")).hasSize(1);
        } finally {
            root.detachAppender(brokenLog);
        }
        assertThat(manager.getFailedConsumedMetric().getLocalValue()).isEqualTo(1);
    }

    @Test
    void closeSurvivesACollectorThatThrowsErrors() {
        store.beforeStoring =
                entry -> {
                    throw new NoSuchMethodError("in consume");
                };
        store.onClose =
                () -> {
                    throw new NoSuchMethodError("in close");
                };
        DirtyManager manager = new DirtyManager(store.config(), Tasks.context("send"));
        try (LogCapture log = new LogCapture()) {
            manager.collect("bad row", new Exception(), null);
            manager.close();
            assertThat(log.containing("in close")).hasSize(1);
            assertThat(log.containing("bad row")).singleElement().asString().contains("Not stored");
        }
    }

    @ParameterizedTest
    @EnumSource
    void atLeastOnceCheckpointsAreWarnedOf(CheckpointingMode mode) throws Exception {
        env.enableCheckpointing(60_000, mode);
        DirtyData.from(store.config()).map(env.fromData("1"), "parse", Integer::parseInt);
        try (LogCapture log = new LogCapture()) {
            env.execute();
            assertThat(log.containing("WARN The job checkpoints in the mode AT_LEAST_ONCE"))
                    .hasSize(mode == CheckpointingMode.AT_LEAST_ONCE ? 1 : 0);
        }
    }

    /** As ChunJun's connectors do, it emits inside its {@code try}. */
    private static final class CatchesEverything extends RichFlatMapFunction<String, Integer> {

        private final DirtyConfig config;
        private transient DirtyManager dirty;

        CatchesEverything(DirtyConfig config) {
            this.config = config;
        }

        @Override
        public void open(OpenContext unused) {
            dirty = new DirtyManager(config, getRuntimeContext());
        }

        @Override
        public void flatMap(String text, Collector<Integer> out) {
            try {
                out.collect(Integer.parseInt(text));
            } catch (RuntimeException e) {
                dirty.collectOrRethrow(text, e, null);
            }
        }

        @Override
        public void close() {
            dirty.close();
        }
    }
}
