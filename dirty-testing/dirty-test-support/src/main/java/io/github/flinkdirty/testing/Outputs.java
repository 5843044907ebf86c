package io.github.flinkdirty.testing;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what a stream gives, as text and exactly once, for a job in this JVM. It can also fail its
 * task on request.
 */
public final class Outputs {

    private static final Map<UUID, Outputs> ALL = new ConcurrentHashMap<>();

    private final List<String> texts = Collections.synchronizedList(new ArrayList<>());
    private final AtomicBoolean crash = new AtomicBoolean();

    private Outputs() {}

    /** Ends the stream here, in one subtask. */
    public static <T> Outputs of(DataStream<T> stream) {
        UUID id = UUID.randomUUID();
        Outputs outputs = new Outputs();
        ALL.put(id, outputs);
        stream.map(new Recorder<T>(id)).setParallelism(1).sinkTo(new DiscardingSink<>());
        return outputs;
    }

    public List<String> list() {
        return List.copyOf(texts);
    }

    /** The next record fails the task, once. */
    public void crashAtNext() {
        crash.set(true);
    }

    private static final class Recorder<T> extends RichMapFunction<T, Boolean>
            implements CheckpointedFunction {
        private static final long serialVersionUID = 1L;

        private final UUID id;
        private transient @Nullable ListState<Integer> count;

        Recorder(UUID id) {
            this.id = id;
        }

        @Override
        public Boolean map(T record) {
            if (outputs().crash.getAndSet(false)) {
                throw new IllegalStateException("The test's failover.");
            }
            return outputs().texts.add(String.valueOf(record));
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            count =
                    context.getOperatorStateStore()
                            .getListState(new ListStateDescriptor<>("count", Types.INT));
            int kept = 0;
            for (int restored : count.get()) {
                kept = restored;
            }
            List<String> texts = outputs().texts;
            synchronized (texts) {
                texts.subList(kept, texts.size()).clear();
            }
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws Exception {
            requireNonNull(count).update(List.of(outputs().texts.size()));
        }

        private Outputs outputs() {
            return requireNonNull(ALL.get(id));
        }
    }
}
