package io.github.flinkdirty.guard;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.util.Preconditions.checkState;

import io.github.flinkdirty.internal.flink.DaemonThreads;
import io.github.flinkdirty.internal.flink.TaskContext;
import io.github.flinkdirty.internal.guard.Guard;
import io.github.flinkdirty.internal.guard.HeldOutputs;
import io.github.flinkdirty.internal.parse.Parser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * The schema of {@link DirtyData#wrap(DeserializationSchema)}.
 *
 * <p>A schema is told of no checkpoint, so each entry is stored before {@code deserialize} returns
 * and the source moves its offset. Nor is it ever closed, so its guard lives as long as the thread
 * that opened it, and is shared by the copies that a source opens on that thread, one per split.
 */
final class GuardedSchema<T> implements DeserializationSchema<T>, Parser.Isolating {

    private static final long serialVersionUID = 1L;

    /** By opening thread and wrapper id; an entry is removed when its thread ends. */
    private static final Map<List<Object>, Guard> OPEN_GUARDS = new ConcurrentHashMap<>();

    private final UUID id = UUID.randomUUID();
    private final DeserializationSchema<T> schema;
    private final Guard.Spec spec;
    private transient @Nullable Parser<DeserializationSchema<T>> parser;
    private transient @Nullable Guard guard;
    private transient @Nullable HeldOutputs<T> held;

    GuardedSchema(DeserializationSchema<T> schema, Guard.Spec spec) {
        this.schema = schema;
        this.spec = spec;
    }

    @Override
    public void open(InitializationContext context) throws Exception {
        parser = Parser.open(schema, context, null);
        TaskContext task = TaskContext.of(context);
        held = new HeldOutputs<>(task, schema.getProducedType());
        guard = guardOfThisThread(context, task);
    }

    @Override
    public void deserialize(byte @Nullable [] message, Collector<T> out) throws IOException {
        Guard opened = requireNonNull(guard, "The source did not call open() on its schema.");
        HeldOutputs<T> outputs = requireNonNull(held);
        try {
            requireNonNull(parser).parse(message, copy -> copy.deserialize(message, outputs));
        } catch (IOException | RuntimeException | StackOverflowError e) {
            outputs.clear();
            if (!opened.isBadRecord(e)) {
                throw e;
            }
            opened.collect(message, e, null);
            opened.manager().flush();
            return;
        }
        opened.manager().countClean();
        outputs.releaseTo(out);
    }

    @Override
    public @Nullable T deserialize(byte @Nullable [] message) throws IOException {
        List<T> outputs = new ArrayList<>(1);
        deserialize(message, new ListCollector<>(outputs));
        checkState(
                outputs.size() <= 1,
                "The schema gave several records for one message, but its source takes only one.");
        return outputs.isEmpty() ? null : outputs.get(0);
    }

    @Override
    public boolean isEndOfStream(T next) {
        return (parser == null ? schema : parser.schema()).isEndOfStream(next);
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return schema.getProducedType();
    }

    private Guard guardOfThisThread(InitializationContext context, TaskContext task) {
        Thread owner = Thread.currentThread();
        List<Object> key = List.of(owner, id);
        Guard shared = OPEN_GUARDS.get(key);
        if (shared != null) {
            return shared;
        }
        Guard opened = spec.open(context);
        OPEN_GUARDS.put(key, opened);
        DaemonThreads.named("dirty-closer", task)
                .newThread(
                        () -> {
                            try {
                                owner.join();
                            } catch (InterruptedException e) {
                                Thread.currentThread().interrupt();
                            }
                            OPEN_GUARDS.remove(key);
                            opened.manager().close();
                        })
                .start();
        return opened;
    }
}
