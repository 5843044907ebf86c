package io.github.flinkdirty.sink;

import io.github.flinkdirty.internal.retry.Bisection;
import io.github.flinkdirty.internal.retry.Bisection.Rejection;
import io.github.flinkdirty.internal.retry.Staging;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A batch that is split within one transaction. No fate is told before the commit: a row may have
 * been rejected because of an earlier one, and storing it must not hold the target's locks.
 */
final class StagedBatch<T> implements Bisection.Target<T, Exception> {

    private final Staging<T> target;
    private final List<Consumer<Isolation.Outcomes<T>>> fates = new ArrayList<>();
    private int rejected;

    StagedBatch(Staging<T> target) {
        this.target = target;
    }

    /**
     * Writes and commits the batch. Each part costs round trips, and a bad row has its part sent
     * again; the sum is least for parts that grow with the root of the rows between bad ones.
     */
    void commit(List<T> batch, double expectedBadShare) throws Exception {
        int partSize = (int) Math.ceil(5 / Math.sqrt(expectedBadShare));
        for (int from = 0; from < batch.size(); from += partSize) {
            Bisection.write(batch.subList(from, Math.min(batch.size(), from + partSize)), this);
        }
        target.commit();
    }

    /** Returns how many records were rejected. */
    int tell(Isolation.Outcomes<T> outcomes) {
        fates.forEach(fate -> fate.accept(outcomes));
        return rejected;
    }

    @Override
    public Optional<Rejection> write(List<T> part) throws Exception {
        try {
            target.stage(part);
            fates.add(outcomes -> outcomes.written(part.size()));
            return Optional.empty();
        } catch (RejectedBatchException e) {
            return Optional.of(new Rejection(e, e.suspect));
        }
    }

    @Override
    public void reject(T record, Exception error) {
        rejected++;
        fates.add(outcomes -> outcomes.rejected(record, (RejectedBatchException) error));
    }
}
