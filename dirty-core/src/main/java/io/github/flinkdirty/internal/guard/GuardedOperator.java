package io.github.flinkdirty.internal.guard;

import static java.util.Objects.requireNonNull;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.functions.Function;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs a user's function under a guard. It is an operator, not a wrapping function, because only an
 * operator learns of the end of input, and because Flink then runs the function's own life cycle.
 *
 * <p>Subclasses emit outside their {@code try}, so a downstream exception is never seen as theirs.
 */
@Internal
public abstract class GuardedOperator<I, O, F extends Function>
        extends AbstractUdfStreamOperator<O, F> implements OneInputStreamOperator<I, O> {

    private static final long serialVersionUID = 1L;

    private final Guard.Spec spec;
    private final TypeInformation<I> inputType;
    private transient @Nullable Guard guard;

    protected GuardedOperator(F function, Guard.Spec spec, TypeInformation<I> inputType) {
        super(function);
        this.spec = spec;
        this.inputType = inputType;
    }

    @Override
    public final void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        guard = spec.open(getRuntimeContext(), context, inputType);
    }

    @Override
    public final void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        guard().manager().snapshotState(context);
    }

    @Override
    public final void finish() throws Exception {
        super.finish();
        guard().manager().finish();
    }

    @Override
    public final void close() throws Exception {
        try {
            super.close();
        } finally {
            if (guard != null) {
                guard.manager().close();
            }
        }
    }

    protected final Guard guard() {
        return requireNonNull(guard);
    }
}
