package io.github.flinkdirty.sink;

import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.internal.guard.Guard;
import io.github.flinkdirty.internal.retry.Bisection;
import io.github.flinkdirty.internal.retry.Bisection.Rejection;
import io.github.flinkdirty.internal.retry.Retries;
import io.github.flinkdirty.internal.retry.Staging;
import io.github.flinkdirty.text.Texts;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sees a batch through: each record ends as written or as rejected, or an exception is thrown. */
final class Isolation<T> {

    /** Is told the fate of every record, in order. */
    interface Outcomes<T> {

        void written(int records);

        void rejected(T record, RejectedBatchException rejection);
    }

    private static final Logger LOG = LoggerFactory.getLogger(IsolatingSink.class);

    private static final double RECORDS_REMEMBERED = 1000;

    /** With fewer bad records, most batches pass whole. */
    private static final double STAGING_SHARE = 0.001;

    /** Only the writer can tell which of the target's errors are about data. */
    private static final ErrorClassifier NOTHING_ELSE = error -> false;

    private final BatchWriter<T> target;
    private final Retries retries;
    private final Outcomes<T> outcomes;

    /** Of about the last thousand records. */
    private double badShare;

    /** Of the batch that is being written. */
    private int rejected;

    Isolation(BatchWriter<T> target, Retries retries, Outcomes<T> outcomes) {
        this.target = target;
        this.retries = retries;
        this.outcomes = outcomes;
    }

    void write(List<T> batch) throws IOException, InterruptedException {
        if (batch.isEmpty()) {
            return;
        }
        rejected = 0;
        if (batch.size() == 1 || badShare < STAGING_SHARE || !writeStaged(batch)) {
            writeInCommittedParts(batch);
        }
        double weight = Math.min(1, batch.size() / RECORDS_REMEMBERED);
        badShare += weight * ((double) rejected / batch.size() - badShare);
    }

    /** It only saves time: whatever goes wrong is left to the plain way, to retry or to throw. */
    @SuppressWarnings("unchecked")
    private boolean writeStaged(List<T> batch) throws InterruptedException {
        if (!(target instanceof Staging && ((Staging<?>) target).canStage())) {
            return false;
        }
        StagedBatch<T> staged = new StagedBatch<>((Staging<T>) target);
        try {
            staged.commit(batch, badShare);
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception e) {
            LOG.debug(
                    "Could not write a batch as one transaction: {}", Texts.oneLine(e.toString()));
            return false;
        }
        rejected = staged.tell(outcomes);
        return true;
    }

    private void writeInCommittedParts(List<T> batch) throws IOException, InterruptedException {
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
                            rejected++;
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
