package io.github.flinkdirty;

import io.github.flinkdirty.internal.flink.Lineage;
import io.github.flinkdirty.internal.flink.Subtask;
import io.github.flinkdirty.internal.flink.TaskContext;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The context that every collector gets, with the part that only ours read. */
final class SubtaskContext extends CollectorContext implements Subtask {

    private final Lineage lineage;

    SubtaskContext(TaskContext task, Lineage lineage, Supplier<@Nullable String> limitReached) {
        super(task, limitReached);
        this.lineage = lineage;
    }

    @Override
    public TaskContext task() {
        return task;
    }

    @Override
    public Lineage lineage() {
        return lineage;
    }
}
