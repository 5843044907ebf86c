package io.github.flinkdirty.sql.internal.jdbc;

import java.io.Serializable;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/** Tells the retractions that may be the first half of an update, by the plan that sends them. */
final class Retractions implements Serializable {

    private static final long serialVersionUID = 1L;

    /** The kind of the row that a materializer is processing on this thread. */
    private static final ThreadLocal<RowKind> MATERIALIZED = new ThreadLocal<>();

    /** Whether a DELETE may stand for an old image, whatever a materializer was given. */
    private boolean splitsUpdates;

    private boolean materialized;

    private Retractions() {}

    /** Looks at all that leads to a sink. */
    static Retractions of(Transformation<?> input) {
        Retractions retractions = new Retractions();
        input.getTransitivePredecessors().stream().distinct().forEach(retractions::inspect);
        return retractions;
    }

    /** Must be asked on the task's thread, while the row is being written. */
    boolean mayStartUpdate(RowData row) {
        if (row.getRowKind() != RowKind.DELETE) {
            return row.getRowKind() == RowKind.UPDATE_BEFORE;
        }
        // A materializer that is not chained to the sink leaves nothing on this thread.
        return splitsUpdates || (materialized && MATERIALIZED.get() != RowKind.DELETE);
    }

    /** A join, or an aggregate whose group is empty for a moment, sends a DELETE and an INSERT. */
    private void inspect(Transformation<?> step) {
        if (step instanceof OneInputTransformation) {
            inspect((OneInputTransformation<?, ?>) step);
        } else if (step.getInputs().size() > 1 && !(step instanceof UnionTransformation)) {
            splitsUpdates = true;
        }
    }

    /** A materializer turns an old image into a DELETE if it was the key's only row. */
    private <I> void inspect(OneInputTransformation<I, ?> step) {
        KeySelector<I, ?> key = step.getStateKeySelector();
        if (key == null || step.getName().startsWith("ChangelogNormalize")) {
            return;
        }
        if (step.getName().startsWith("SinkMaterializer")) {
            materialized = true;
            step.setStateKeySelector(new KindRecorder<>(key));
        } else {
            splitsUpdates = true;
        }
    }

    /** Flink asks for the key of each row just before the operator gets it. */
    private static final class KindRecorder<I, K> implements KeySelector<I, K> {
        private static final long serialVersionUID = 1L;

        private final KeySelector<I, K> key;

        KindRecorder(KeySelector<I, K> key) {
            this.key = key;
        }

        @Override
        public K getKey(I row) throws Exception {
            MATERIALIZED.set(((RowData) row).getRowKind());
            return key.getKey(row);
        }
    }
}
