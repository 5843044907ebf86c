package io.github.flinkdirty;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.failure.DirtyHandlingException;
import io.github.flinkdirty.failure.NoRestartException;
import io.github.flinkdirty.internal.capture.EntryAssembler;
import io.github.flinkdirty.internal.capture.PendingEntry;
import io.github.flinkdirty.internal.limit.Counts;
import io.github.flinkdirty.internal.limit.SubtaskLimit;
import io.github.flinkdirty.text.Texts;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The calling threads' side of a subtask: counts each entry, numbers it, queues it, and stops the
 * task when a limit is reached.
 */
final class Intake {

    private static final int QUOTED_CHARS = 500;

    private final EntryQueue queue;
    private final SubtaskLimit limit;
    private final EntryAssembler assembler;
    private final DirtyMetrics metrics;

    /** Makes count, epoch and queueing one step, so that a checkpoint sees all three or none. */
    private final ReentrantLock lock = new ReentrantLock();

    private long sequence;
    private long epoch;

    Intake(
            EntryQueue queue,
            SubtaskLimit limit,
            EntryAssembler assembler,
            DirtyMetrics metrics,
            long epoch) {
        this.queue = queue;
        this.limit = limit;
        this.assembler = assembler;
        this.metrics = metrics;
        this.epoch = epoch;
    }

    /** A record that was not taken fails the task, even if its caller swallows the exception. */
    void offer(PendingEntry entry, long globalErrors) throws InterruptedException {
        try {
            admit(entry, globalErrors);
        } catch (InterruptedException e) {
            queue.fail(new DirtyHandlingException("Interrupted while collecting a record.", e));
            throw e;
        } catch (RuntimeException e) {
            queue.fail(e);
            throw e;
        }
    }

    private void admit(PendingEntry entry, long globalErrors) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            queue.throwIfFailed();
            String reached = limit.admit(globalErrors);
            entry.place(++sequence, epoch, reached != null);
            queue.put(entry);
            metrics.countDirty();
            if (reached != null) {
                stop(reached + describe(assembler.assemble(entry)));
            }
        } finally {
            lock.unlock();
        }
    }

    /** Throws a failure of the consumer, or a limit that was found reached in the background. */
    void throwIfStopped() throws InterruptedException {
        queue.throwIfFailed();
        String reached = limit.reached();
        if (reached != null) {
            // Behind the lock, a thread that is storing the fatal entry has its say first.
            lock.lockInterruptibly();
            try {
                stop(reached);
            } finally {
                lock.unlock();
            }
        }
    }

    /** Starts the checkpoint's epoch, and returns the counts of all before it. */
    Counts startEpoch(long checkpointId) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            epoch = checkpointId;
            return limit.snapshot(checkpointId);
        } finally {
            lock.unlock();
        }
    }

    /** The evidence is stored first. If an outage prevents that, the task restarts instead. */
    private void stop(String message) throws InterruptedException {
        try {
            queue.awaitDrained();
        } catch (NoRestartException unstorable) {
            throw new NoRestartException(message + "\n" + unstorable.getMessage());
        }
        queue.fail(new NoRestartException(message));
        queue.throwIfFailed();
    }

    private static String describe(DirtyDataEntry entry) {
        return line("operator: ", entry.getOperatorName())
                + line("position: ", entry.getPosition())
                + line("field:    ", entry.getFieldName())
                + line("cause:    ", entry.getMessage())
                + line("record:   ", entry.getDirtyContent());
    }

    private static String line(String label, @Nullable String value) {
        return value == null ? "" : "\n  " + label + Texts.oneLine(Texts.cut(value, QUOTED_CHARS));
    }
}
