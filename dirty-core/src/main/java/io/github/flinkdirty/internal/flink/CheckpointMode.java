package io.github.flinkdirty.internal.flink;

import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;

/** Reads the job's checkpoint mode by its key: the option's class differs between versions. */
final class CheckpointMode {

    private CheckpointMode() {}

    static boolean isAtLeastOnce(RuntimeContext context) {
        return context instanceof StreamingRuntimeContext
                && ((StreamingRuntimeContext) context)
                        .getJobConfiguration()
                        .getString("execution.checkpointing.mode", "")
                        .equalsIgnoreCase("AT_LEAST_ONCE");
    }
}
