package io.github.flinkdirty;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.internal.retry.Backoff;
import io.github.flinkdirty.internal.retry.Bisection;
import io.github.flinkdirty.internal.retry.Bisection.Rejection;
import io.github.flinkdirty.internal.retry.Infrastructure;
import io.github.flinkdirty.internal.text.Causes;
import io.github.flinkdirty.text.Texts;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets batches into the collector: retries through outages, and singles out what it rejects. */
final class Delivery implements Bisection.Target<DirtyDataEntry, InterruptedException> {

    /** The entries before the index are stored, and the one at it has failed. */
    static final class StoppedAt extends Exception {

        private static final long serialVersionUID = 1L;

        private final int index;
        private final Exception error;

        StoppedAt(int index, Exception error) {
            super(error);
            this.index = index;
            this.error = error;
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(DirtyManager.class);

    private final DirtyDataCollector collector;
    private final Backoff backoff;
    private final FailedEntries failed;
    private final AtomicLong attempts;
    private boolean mustReopen;

    /** {@code attempts} is raised each time a call to the collector has ended. */
    Delivery(
            DirtyDataCollector collector,
            Backoff backoff,
            FailedEntries failed,
            AtomicLong attempts) {
        this.collector = collector;
        this.backoff = backoff;
        this.failed = failed;
        this.attempts = attempts;
    }

    void open() throws Exception {
        collector.open();
    }

    void deliver(List<DirtyDataEntry> batch) throws InterruptedException {
        Bisection.write(Collections.unmodifiableList(batch), this);
    }

    void close() {
        try {
            collector.close();
        } catch (Throwable e) {
            LOG.warn("Could not close the dirty data collector '{}'.", collector.type(), e);
        }
    }

    @Override
    public Optional<Rejection> write(List<DirtyDataEntry> part) throws InterruptedException {
        List<DirtyDataEntry> rest = part;
        while (!rest.isEmpty()) {
            long start = System.nanoTime();
            Exception error = attempt(rest);
            if (error == null) {
                endOutage();
                break;
            }
            boolean firstIsAtFault = error instanceof StoppedAt;
            if (firstIsAtFault) {
                StoppedAt stop = (StoppedAt) error;
                if (stop.index > 0) {
                    endOutage();
                }
                rest = rest.subList(stop.index, rest.size());
                error = stop.error;
            }
            if (Thread.interrupted()
                    || Causes.find(error, InterruptedException.class).isPresent()) {
                throw new InterruptedException();
            }
            if (mustReopen || isOutage(error)) {
                if (!waitOut(error, start)) {
                    failed.addAfterOutage(rest, error);
                    break;
                }
                continue;
            }
            endOutage();
            if (!firstIsAtFault) {
                return Optional.of(new Rejection(error, -1));
            }
            reject(rest.get(0), error);
            rest = rest.subList(1, rest.size());
        }
        return Optional.empty();
    }

    @Override
    public void reject(DirtyDataEntry entry, Exception error) {
        failed.addUnstorable(entry, error);
    }

    private @Nullable Exception attempt(List<DirtyDataEntry> entries) {
        try {
            if (mustReopen) {
                close();
                open();
                mustReopen = false;
            }
            collector.consume(entries);
            return null;
        } catch (Exception e) {
            return e;
        } finally {
            attempts.incrementAndGet();
        }
    }

    private boolean waitOut(Exception error, long attemptStart) throws InterruptedException {
        mustReopen = true;
        if (!backoff.inOutage()) {
            LOG.warn(
                    "The dirty data collector '{}' cannot reach its store, and will retry: {}",
                    collector.type(),
                    Texts.oneLine(error.toString()));
        }
        return backoff.pause(attemptStart);
    }

    private void endOutage() {
        if (backoff.inOutage()) {
            LOG.info(
                    "The dirty data collector '{}' has reached its store again.", collector.type());
            backoff.reset();
        }
    }

    private static boolean isOutage(Exception error) {
        return Causes.find(error, IOException.class).isPresent()
                || Infrastructure.isTransient(error);
    }
}
