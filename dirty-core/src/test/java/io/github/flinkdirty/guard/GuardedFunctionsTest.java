package io.github.flinkdirty.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.TestStore;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.RawRecord;
import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.failure.NoRestartException;
import io.github.flinkdirty.testing.Tasks;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.java.tuple.Tuple1;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Test;

class GuardedFunctionsTest {

    private static final OutputTag<String> SIDE = new OutputTag<>("side", Types.STRING);

    private final TestStore store = new TestStore();
    private final DirtyData dirty = DirtyData.from(store.config());
    private final StreamExecutionEnvironment env =
            StreamExecutionEnvironment.createLocalEnvironment(1, Tasks.loopback());

    @Test
    void entryHoldsTheBadRecordAndItsNeighboursPass() throws Exception {
        env.getConfig().enableObjectReuse();
        DataStream<Integer> numbers =
                dirty.map(env.fromData("1", "x", "3"), "parse", Integer::parseInt);

        assertThat(numbers.getType()).isEqualTo(Types.INT);
        assertThat(numbers.executeAndCollect(9)).containsExactly(1, 3);
        assertThat(store.entries)
                .singleElement()
                .extracting(
                        DirtyDataEntry::getDirtyContent,
                        DirtyDataEntry::getStage,
                        DirtyDataEntry::getOperatorName)
                .containsExactly("x", "parse", "parse");
    }

    @Test
    void aGuardIsNeverRunSpeculatively() {
        dirty.map(env.fromData("1").rebalance(), "parse", Integer::parseInt).keyBy(n -> n).print();

        assertThat(env.getStreamGraph().getJobGraph().getVertices())
                .filteredOn(vertex -> vertex.getName().contains("parse"))
                .singleElement()
                .matches(vertex -> !vertex.isSupportsConcurrentExecutionAttempts());
    }

    @Test
    void aSinkThatCannotBeLoadedLeavesNoManagerBehind() {
        env.fromData("1")
                .sinkTo(
                        dirty.wrap(
                                (Sink<String>)
                                        context -> {
                                            throw new NoClassDefFoundError("a client");
                                        }));

        assertThatThrownBy(env::execute).hasRootCauseMessage("a client");
        await().until(() -> store.closes.get() == 1);
    }

    @Test
    void twoManagersInOneSubtaskEndTheJobAndSayWhy() {
        env.fromData("x").map(new TwoManagers(store.config("max-rows", "100"))).print();

        assertThatThrownBy(env::execute)
                .rootCause()
                .isInstanceOf(NoRestartException.class)
                .hasMessageContaining("limit.budget");
    }

    private static final class TwoManagers extends RichMapFunction<String, String> {
        private final DirtyConfig config;

        TwoManagers(DirtyConfig config) {
            this.config = config;
        }

        @Override
        public String map(String record) {
            try (DirtyManager first = new DirtyManager(config, getRuntimeContext());
                    DirtyManager second = new DirtyManager(config, getRuntimeContext())) {
                first.execute();
                second.execute();
                first.collect(record, null, null);
            }
            return record;
        }
    }

    @Test
    void outputsAreAllOrNothingEvenFromAReusedObject() throws Exception {
        DataStream<Tuple1<Integer>> numbers =
                dirty.flatMap(
                                env.fromData("1 2", "3 x", "4"),
                                "split",
                                (String line, Collector<Tuple1<Integer>> out) -> {
                                    Tuple1<Integer> reused = new Tuple1<>();
                                    for (String word : line.split(" ", -1)) {
                                        reused.f0 = Integer.parseInt(word);
                                        out.collect(reused);
                                    }
                                })
                        .returns(Types.TUPLE(Types.INT));

        assertThat(numbers.executeAndCollect(9))
                .extracting(tuple -> tuple.f0)
                .containsExactly(1, 2, 4);
        assertThat(store.contents()).containsExactly("3 x");
    }

    @Test
    void filteredRecordIsCleanAndBrokenRuleNamesItsField() throws Exception {
        DataStream<Integer> kept =
                dirty.filter(env.fromData(0, 1, 2, 3, 20), "filter", n -> 6 / n < 6);
        Rule<Integer> rule =
                Rule.<Integer>require("size", n -> n < 10, "must be small")
                        .and(Rule.require("parity", n -> n % 2 == 0, "must be even"));

        assertThat(dirty.validate(kept, "validate", rule).executeAndCollect(9)).containsExactly(2);
        assertThat(store.entries)
                .extracting(entry -> entry.getDirtyContent() + " " + entry.getFieldName())
                .containsExactlyInAnyOrder("0 null", "3 parity", "20 size");
    }

    @Test
    void processHoldsSideOutputsAndKeepsTimestamps() throws Exception {
        SingleOutputStreamOperator<String> main =
                dirty.process(
                        timed(1, 0, 2),
                        "process",
                        new ProcessFunction<Integer, String>() {
                            @Override
                            public void processElement(
                                    Integer n,
                                    ProcessFunction<Integer, String>.Context context,
                                    Collector<String> out) {
                                context.output(SIDE, "side " + n);
                                out.collect("main " + 2 / n + " at " + context.timestamp());
                            }
                        });

        assertThat(withTimestamps(main.union(main.getSideOutput(SIDE))))
                .containsExactlyInAnyOrder(
                        "side 1@100", "side 2@200", "main 2 at 100@100", "main 1 at 200@200");
        assertThat(store.contents()).containsExactly("0");
    }

    @Test
    void keyedProcessHasStateAndTimers() throws Exception {
        DataStream<String> sums =
                dirty.process(
                        timed(1, 0, 2, 3).keyBy(n -> n % 2),
                        "sum",
                        new KeyedProcessFunction<Integer, Integer, String>() {
                            private transient ValueState<Integer> sum;

                            @Override
                            public void open(OpenContext context) {
                                sum =
                                        getRuntimeContext()
                                                .getState(
                                                        new ValueStateDescriptor<>(
                                                                "sum", Types.INT));
                            }

                            @Override
                            public void processElement(
                                    Integer n,
                                    KeyedProcessFunction<Integer, Integer, String>.Context context,
                                    Collector<String> out)
                                    throws IOException {
                                sum.update(6 / n + Objects.requireNonNullElse(sum.value(), 0));
                                context.timerService().registerEventTimeTimer(1000);
                            }

                            @Override
                            public void onTimer(
                                    long time, OnTimerContext context, Collector<String> out)
                                    throws IOException {
                                out.collect(
                                        context.getCurrentKey()
                                                + "="
                                                + sum.value()
                                                + " "
                                                + context.timeDomain());
                            }
                        });

        assertThat(withTimestamps(sums))
                .containsExactlyInAnyOrder("1=8 EVENT_TIME@1000", "0=3 EVENT_TIME@1000");
        assertThat(store.contents()).containsExactly("0");
    }

    @Test
    void downstreamExceptionPropagatesAndNothingIsDirty() {
        dirty.withClassifier(error -> true)
                .flatMap(
                        env.fromData("valid"),
                        "pass",
                        (String line, Collector<String> out) -> out.collect(line))
                .returns(Types.STRING)
                .map(Integer::parseInt)
                .sinkTo(new DiscardingSink<>());

        assertThatThrownBy(env::execute).hasRootCauseInstanceOf(NumberFormatException.class);
        assertThat(store.entries).isEmpty();
    }

    @Test
    void classifierCanBeReplaced() {
        dirty.withClassifier(ErrorClassifier.causedBy(ArithmeticException.class))
                .map(env.fromData("0", "x"), "parse", text -> 1 / Integer.parseInt(text))
                .sinkTo(new DiscardingSink<>());

        assertThatThrownBy(env::execute).hasRootCauseInstanceOf(NumberFormatException.class);
        assertThat(store.contents()).containsExactly("0");
    }

    @Test
    void deserializeKeepsBytesAndPositionAndSkipsTombstones() throws Exception {
        byte[] poison = {(byte) 0xFF, (byte) 0xFE, 0};
        DataStream<RawRecord> raw =
                env.fromData(
                        new RawRecord("7".getBytes(UTF_8), "t-2@16"),
                        new RawRecord(poison, "t-2@17"),
                        new RawRecord(null, "t-2@18"));

        assertThat(dirty.deserialize(raw, "decode", new NumberSchema()).executeAndCollect(9))
                .containsExactly(7);
        assertThat(store.entries)
                .singleElement()
                .extracting(DirtyDataEntry::getPayload, DirtyDataEntry::getPosition)
                .containsExactly(poison, "t-2@17");
    }

    @Test
    void storeThatFailsAtEndOfInputFailsTheJob() {
        store.beforeStoring =
                entry -> {
                    throw new IOException("down");
                };
        DirtyData.from(store.config("retry-time", "0", "jdbc.batch-flush-interval", "1 h"))
                .map(env.fromData("x"), "parse", Integer::parseInt)
                .sinkTo(new DiscardingSink<>());

        assertThatThrownBy(env::execute).hasRootCauseMessage("down");
    }

    @Test
    void sinkCannotBeGuardedTwice() {
        Sink<String> guarded = dirty.wrap(new DiscardingSink<String>());
        assertThatThrownBy(() -> dirty.wrap(guarded)).hasMessageContaining("guarded already");
    }

    @Test
    void operatorNameThatFlinkHasCutIsMarked() throws Exception {
        String name = "n".repeat(300);
        assertThat(dirty.map(env.fromData("x"), name, Integer::parseInt).executeAndCollect(1))
                .isEmpty();
        assertThat(store.entries.get(0).getOperatorName())
                .isEqualTo(name.substring(0, 80) + "...[cut]");
    }

    private DataStream<Integer> timed(Integer... numbers) {
        return env.fromData(numbers)
                .assignTimestampsAndWatermarks(
                        WatermarkStrategy.<Integer>forMonotonousTimestamps()
                                .withTimestampAssigner((n, unused) -> n * 100L));
    }

    private static List<String> withTimestamps(DataStream<String> stream) throws Exception {
        return stream.process(
                        new ProcessFunction<String, String>() {
                            @Override
                            public void processElement(
                                    String text,
                                    ProcessFunction<String, String>.Context context,
                                    Collector<String> out) {
                                out.collect(text + "@" + context.timestamp());
                            }
                        })
                .executeAndCollect(9);
    }

    static final class NumberSchema extends AbstractDeserializationSchema<Integer> {
        @Override
        public Integer deserialize(byte[] message) throws IOException {
            String text = new String(message, UTF_8);
            if (!text.matches("\\d+")) {
                throw new IOException("Corrupt message");
            }
            return Integer.valueOf(text);
        }
    }
}
