package io.github.flinkdirty.sink;

import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.internal.guard.Guard;
import io.github.flinkdirty.internal.retry.Bisection;
import io.github.flinkdirty.internal.retry.Bisection.Rejection;
import io.github.flinkdirty.internal.retry.Retries;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Sees a batch through: each record ends as written or as rejected, or an exception is thrown. */
final class Isolation<T> {

    /** Is told the fate of every record, in order. */
    interface Outcomes<T> {

        void written(int records);

        void rejected(T record, RejectedBatchException rejection);
    }

    /** Only the writer can tell which of the target's errors are about data. */
    private static final ErrorClassifier NOTHING_ELSE = error -> false;

    private final BatchWriter<T> target;
    private final Retries retries;
    private final Outcomes<T> outcomes;

    Isolation(BatchWriter<T> target, Retries retries, Outcomes<T> outcomes) {
        this.target = target;
        this.retries = retries;
        this.outcomes = outcomes;
    }

    void write(List<T> batch) throws IOException, InterruptedException {
        try {
            Bisection.write(
                    batch,
                    new Bisection.Target<T, Exception>() {
                        @Override
                        public Optional<Rejection> write(List<T> part) throws Exception {
                            return writeWithRetries(part);
                        }

                        @Override
                        public void reject(T record, Exception error) {
                            outcomes.rejected(record, (RejectedBatchException) error);
                        }
                    });
        } catch (IOException | InterruptedException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IOException(
                    "The sink cannot write, and no record is at fault: " + e.getMessage(), e);
        }
    }

    private Optional<Rejection> writeWithRetries(List<T> part) throws Exception {
        try {
            retries.run(
                    () -> target.writeBatch(part), e -> !isRejection(e) && target.isTransient(e));
        } catch (Retries.Exhausted e) {
            throw new IOException(
                    "The sink could not write for longer than "
                            + DirtyOptions.RETRY_TIME.key()
                            + ": "
                            + e.last().getMessage(),
                    e.last());
        } catch (RejectedBatchException e) {
            return Optional.of(new Rejection(e, e.suspect));
        } catch (Exception e) {
            if (!isRejection(e)) {
                throw e;
            }
            return Optional.of(new Rejection(new RejectedBatchException(e), -1));
        }
        outcomes.written(part.size());
        return Optional.empty();
    }

    private static boolean isRejection(Exception error) {
        return error instanceof RejectedBatchException || Guard.isBadRecord(error, NOTHING_ELSE);
    }
}
