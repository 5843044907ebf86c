package io.github.flinkdirty.internal.guard;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.internal.flink.FlinkInternals;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.functions.AbstractRichFunction;
import org.apache.flink.api.common.functions.Function;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.functions.util.FunctionUtils;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.InputTypeConfigurable;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.jspecify.annotations.Nullable;

/**
 * All of a guarded sink function but the {@code SinkFunction} interface itself, which is in one
 * package in Flink 1.20 and in another in 2.x.
 */
@Internal
public abstract class SinkFunctionGuard<F extends Function> extends AbstractRichFunction
        implements CheckpointedFunction, CheckpointListener, InputTypeConfigurable {

    private static final long serialVersionUID = 1L;

    /** The wrapped function. */
    protected final F delegate;

    private final Guard.Spec spec;
    private @Nullable TypeInformation<?> recordType;
    private transient @Nullable Guard guard;
    private transient @Nullable OperatorStateStore stateStore;

    protected SinkFunctionGuard(F delegate, Guard.Spec spec) {
        this.delegate = delegate;
        this.spec = spec;
    }

    @Override
    public final void setInputType(TypeInformation<?> type, ExecutionConfig config) {
        recordType = type;
        if (delegate instanceof InputTypeConfigurable) {
            ((InputTypeConfigurable) delegate).setInputType(type, config);
        }
    }

    @Override
    public final void setRuntimeContext(RuntimeContext context) {
        super.setRuntimeContext(context);
        FunctionUtils.setFunctionRuntimeContext(delegate, context);
    }

    @Override
    public final void initializeState(FunctionInitializationContext context) throws Exception {
        stateStore = context.getOperatorStateStore();
        // The function first, so that a manager of its own has the same state as without a guard.
        FlinkInternals.restoreFunction(context, delegate);
        guard = spec.open(getRuntimeContext(), context, recordType);
    }

    @Override
    public final void open(OpenContext context) throws Exception {
        FunctionUtils.openFunction(delegate, context);
    }

    @Override
    public final void snapshotState(FunctionSnapshotContext context) throws Exception {
        FlinkInternals.snapshotFunction(context, requireNonNull(stateStore), delegate);
        guard().manager().snapshotState(context);
    }

    @Override
    public final void notifyCheckpointComplete(long checkpointId) throws Exception {
        if (delegate instanceof CheckpointListener) {
            ((CheckpointListener) delegate).notifyCheckpointComplete(checkpointId);
        }
    }

    @Override
    public final void notifyCheckpointAborted(long checkpointId) throws Exception {
        if (delegate instanceof CheckpointListener) {
            ((CheckpointListener) delegate).notifyCheckpointAborted(checkpointId);
        }
    }

    @Override
    public final void close() throws Exception {
        try {
            FunctionUtils.closeFunction(delegate);
        } finally {
            if (guard != null) {
                guard.manager().close();
            }
        }
    }

    /** The guard of this subtask. */
    protected final Guard guard() {
        return requireNonNull(guard, "initializeState() was not called.");
    }
}
