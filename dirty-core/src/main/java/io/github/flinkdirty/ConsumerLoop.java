package io.github.flinkdirty;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.entry.Cause;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.failure.DirtyHandlingException;
import io.github.flinkdirty.internal.capture.EntryAssembler;
import io.github.flinkdirty.internal.capture.PendingEntry;
import io.github.flinkdirty.text.Texts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of the thread {@code dirty-consumer}: open the collector, drain the queue, close. */
final class ConsumerLoop {

    private static final Logger LOG = LoggerFactory.getLogger(DirtyManager.class);

    private static final int MAX_CAUSES_LOGGED = 1000;

    private final EntryQueue queue;
    private final EntryAssembler assembler;
    private final Delivery delivery;
    private final CompletableFuture<Void> opened = new CompletableFuture<>();
    private final Set<Long> causesLogged = new HashSet<>();
    private @Nullable Cause lastCause;

    ConsumerLoop(EntryQueue queue, EntryAssembler assembler, Delivery delivery) {
        this.queue = queue;
        this.assembler = assembler;
        this.delivery = delivery;
    }

    void run() {
        try {
            delivery.open();
            opened.complete(null);
            for (List<PendingEntry> batch = queue.take(); !batch.isEmpty(); batch = queue.take()) {
                List<DirtyDataEntry> entries = new ArrayList<>(batch.size());
                for (PendingEntry pending : batch) {
                    DirtyDataEntry entry = assembler.assemble(pending);
                    logIfNewCause(entry);
                    entries.add(entry);
                }
                delivery.deliver(entries);
                queue.release();
            }
        } catch (Throwable t) {
            opened.completeExceptionally(t);
            queue.fail(new DirtyHandlingException("The dirty data consumer has stopped: " + t, t));
        } finally {
            // The interrupt has done its work, and must not cut the collector's close() short.
            Thread.interrupted();
            delivery.close();
        }
    }

    /** The collector opens on its own thread, so a task that waits for it can be cancelled. */
    void awaitOpen(String type) throws InterruptedException {
        try {
            opened.get();
        } catch (ExecutionException e) {
            Throwable cause = requireNonNull(e.getCause());
            throw new DirtyHandlingException(
                    "Could not open the dirty data collector '" + type + "': " + cause.getMessage(),
                    cause);
        }
    }

    /** Without payload or message: a message may quote the record. */
    @SuppressWarnings("ReferenceEquality") // Only a shortcut past the set.
    private void logIfNewCause(DirtyDataEntry entry) {
        Cause cause = entry.getCause();
        if (cause == lastCause || causesLogged.size() >= MAX_CAUSES_LOGGED) {
            return;
        }
        lastCause = cause;
        if (causesLogged.add(cause.getFingerprint())) {
            LOG.warn(
                    "New cause of dirty data in '{}': {}{}{}{}",
                    Texts.oneLine(entry.getOperatorName()),
                    cause,
                    entry.getFieldName() == null
                            ? ""
                            : ", field " + Texts.oneLine(entry.getFieldName()),
                    entry.getPosition() == null
                            ? ""
                            : ", first at " + Texts.oneLine(entry.getPosition()),
                    causesLogged.size() == MAX_CAUSES_LOGGED
                            ? ". Further causes are not logged."
                            : "");
        }
    }
}
