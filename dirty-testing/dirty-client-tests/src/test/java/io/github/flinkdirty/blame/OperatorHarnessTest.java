package io.github.flinkdirty.blame;

import static io.github.flinkdirty.blame.Harnesses.config;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.guard.DirtyData;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;

/** Guards and managers as a user's unit test drives them. */
class OperatorHarnessTest {

    private static final DirtyData THREE = DirtyData.from(config("max-rows", "3"));

    @Test
    void jobWideLimitHoldsAcrossARestore() throws Exception {
        Function<DataStream<String>, DataStream<Integer>> parse =
                in -> THREE.map(in, "parse", Integer::parseInt);
        var harness = open(parse, snapshotAfter(parse, "1", "x"));
        feed(harness, "y", "2");
        assertThat(harness.extractOutputValues()).containsExactly(2);
        assertThat(Harnesses.limitReachedBy("z", harness)).contains("max-rows = 3");
    }

    @Test
    void managersOfOneOperatorKeepTheirOwnCounts() throws Exception {
        Function<DataStream<String>, DataStream<String>> both =
                in -> in.map(new Collecting("a", "b"));
        try (var harness = open(both, snapshotAfter(both, "a", "b", "a", "a"))) {
            feed(harness, "count");
            assertThat(harness.extractOutputValues()).containsExactly("[3, 1]");
        }
    }

    @Test
    void guardAndTheManagerOfItsFunctionKeepTheirOwnCounts() throws Exception {
        Function<DataStream<String>, DataStream<String>> guarded =
                in -> THREE.map(in, "own", new Collecting("a"));
        var harness = open(guarded, snapshotAfter(guarded, "a", "a", "a", "a", "throw"));
        feed(harness, "throw", "count");
        assertThat(harness.extractOutputValues()).containsExactly("[4]");
        assertThat(Harnesses.limitReachedBy("throw", harness)).contains("max-rows = 3");
    }

    @Test
    void functionKeepsItsCountWhenAGuardIsPutAroundIt() throws Exception {
        OperatorSubtaskState unguarded =
                snapshotAfter(in -> in.map(new Collecting("a")), "a", "a", "a", "a");
        try (var harness = open(in -> THREE.map(in, "own", new Collecting("a")), unguarded)) {
            feed(harness, "throw", "throw", "count");
            assertThat(harness.extractOutputValues()).containsExactly("[4]");
        }
    }

    @Test
    void stackOverflowIsDirtyOnlyIfThatIsDeclared() throws Exception {
        String deep = "ab".repeat(100_000);
        DirtyData declared =
                THREE.withClassifier(
                        ErrorClassifier.standard().alsoBlaming(StackOverflowError.class));
        for (DirtyData dirty : List.of(THREE, declared)) {
            List<Function<DataStream<String>, DataStream<String>>> steps =
                    List.of(
                            in -> dirty.map(in, "m", text -> matches(text) ? text : ""),
                            in -> dirty.filter(in, "f", OperatorHarnessTest::matches),
                            in ->
                                    dirty.flatMap(
                                                    in,
                                                    "f",
                                                    (String text, Collector<String> out) ->
                                                            out.collect(matches(text) ? text : ""))
                                            .returns(Types.STRING));
            for (var step : steps) {
                try (var harness = open(step, null)) {
                    if (dirty == declared) {
                        feed(harness, "a", deep, "b");
                        assertThat(harness.extractOutputValues()).containsExactly("a", "b");
                    } else {
                        assertThatThrownBy(() -> feed(harness, deep))
                                .isInstanceOf(StackOverflowError.class);
                    }
                }
            }
        }
    }

    private static boolean matches(String text) {
        return text.matches("(a|b)*");
    }

    private static <O> OperatorSubtaskState snapshotAfter(
            Function<DataStream<String>, DataStream<O>> step, String... records) throws Exception {
        try (var harness = open(step, null)) {
            feed(harness, records);
            return harness.snapshot(1, 1);
        }
    }

    private static <O> OneInputStreamOperatorTestHarness<String, O> open(
            Function<DataStream<String>, DataStream<O>> step, OperatorSubtaskState restored)
            throws Exception {
        OneInputStreamOperatorTestHarness<String, O> harness = Harnesses.of("", step);
        if (restored != null) {
            harness.initializeState(restored);
        }
        harness.open();
        return harness;
    }

    private static void feed(
            OneInputStreamOperatorTestHarness<String, ?> harness, String... records)
            throws Exception {
        for (String record : records) {
            harness.processElement(record, 0);
        }
    }

    /** Gives a record to the manager whose budget it names, and returns all counts. */
    private static final class Collecting extends RichMapFunction<String, String>
            implements CheckpointedFunction {

        private final List<String> budgets;
        private transient List<DirtyManager> managers;

        Collecting(String... budgets) {
            this.budgets = List.of(budgets);
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            managers = new ArrayList<>();
            for (String budget : budgets) {
                DirtyConfig config = config("limit.budget", budget, "max-rows", "100");
                DirtyManager manager = new DirtyManager(config, getRuntimeContext());
                manager.initializeState(context);
                manager.execute();
                managers.add(manager);
            }
        }

        @Override
        public String map(String record) {
            if (record.equals("throw")) {
                throw new IllegalArgumentException();
            } else if (budgets.contains(record)) {
                managers.get(budgets.indexOf(record)).collect(record, null, null);
            }
            return managers.stream()
                    .map(manager -> manager.getConsumedMetric().getLocalValue())
                    .toList()
                    .toString();
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws Exception {
            for (DirtyManager manager : managers) {
                manager.snapshotState(context);
            }
        }

        @Override
        public void close() {
            managers.forEach(DirtyManager::close);
        }
    }
}
