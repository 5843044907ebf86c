package io.github.flinkdirty;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.internal.capture.PendingEntry;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Stores dirty records. A plug-in extends this class, has a public constructor without arguments,
 * and is listed in {@code META-INF/services/io.github.flinkdirty.DirtyDataCollector}.
 *
 * <p>Each subtask gets its own instance. After {@link #init}, all calls come from that subtask's
 * consumer thread; the queue, batching and retries are the library's, so a plug-in needs no thread,
 * timer or buffer. What {@code consume} throws decides what happens next:
 *
 * <ul>
 *   <li>An {@link IOException}, or a network or transient SQL failure, anywhere in the cause chain:
 *       the store is out of reach. After a pause the collector is closed, opened again, and given
 *       the same entries.
 *   <li>Anything else: an entry cannot be stored. It goes to the task log and counts as failed; the
 *       others of its batch are stored.
 * </ul>
 */
public abstract class DirtyDataCollector {

    private @Nullable Intake intake;
    private @Nullable ConsumerLoop consumer;
    private @Nullable CollectorContext context;

    /** Rises with each entry of a batch that is stored one by one, to show that work goes on. */
    private final AtomicLong storedSingly = new AtomicLong();

    /** Must do nothing costly: every collector on the class path is created, to ask its type. */
    protected DirtyDataCollector() {}

    /** The value of {@code dirty-data.output-type} that selects this collector. */
    protected abstract String type();

    /**
     * Reads and checks the options, and touches nothing else: it is also called where the job is
     * built, so that a bad option is refused there.
     */
    protected void init(DirtyConfig config) {}

    /** Connects to the store. If this fails when the task starts, so does the task. */
    protected void open() throws Exception {}

    /** Stores one entry, and returns once it is durable. */
    protected abstract void consume(DirtyDataEntry entry) throws Exception;

    /**
     * Stores a batch, and returns once it is durable. The default stores the entries one by one. An
     * override does not call it, and must be atomic or idempotent: a batch that fails is given
     * again, whole or in parts.
     */
    protected void consume(List<DirtyDataEntry> batch) throws Exception {
        for (int i = 0; i < batch.size(); i++) {
            try {
                consume(batch.get(i));
            } catch (Exception e) {
                throw new Delivery.StoppedAt(i, e);
            }
            storedSingly.incrementAndGet();
        }
    }

    /** Releases what {@link #open} took. Also called after an open that failed. */
    protected void close() throws Exception {}

    /** The subtask that this instance works for. Available from {@link #open} on. */
    protected final CollectorContext getContext() {
        return requireNonNull(context, "The context is available from open() on.");
    }

    /** Wires this collector to a subtask's queue and limit. */
    final void initializeConsumer(CollectorContext context, Intake intake, ConsumerLoop consumer) {
        this.context = context;
        this.intake = intake;
        this.consumer = consumer;
    }

    /** On the calling thread: counts the entry, queues it, and applies the limit. */
    final void offer(PendingEntry entry, long globalErrors) throws InterruptedException {
        requireNonNull(intake).offer(entry, globalErrors);
    }

    /** On the consumer thread: opens, drains the queue until it is closed, and closes. */
    final void run() {
        requireNonNull(consumer).run();
    }

    final long storedSingly() {
        return storedSingly.get();
    }
}
