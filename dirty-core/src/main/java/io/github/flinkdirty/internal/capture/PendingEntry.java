package io.github.flinkdirty.internal.capture;

import io.github.flinkdirty.entry.Envelope;
import io.github.flinkdirty.internal.text.Texts;
import org.jspecify.annotations.Nullable;

/**
 * A dirty record between {@code collect} and the collector. The calling thread does the least: the
 * exception is kept as it is, and read on the consumer thread.
 */
public final class PendingEntry {

    /** A generous guess at what an exception with a hundred frames holds on to. */
    private static final int BYTES_PER_THROWABLE = 2048;

    private static final int BYTES_PER_ENTRY = 256;
    private static final int MAX_LABEL_CHARS = 1000;
    private static final int MAX_LINKS_WEIGHED = 16;

    final Payload payload;
    final Envelope envelope;
    final @Nullable Throwable error;
    final @Nullable String field;
    final @Nullable String stage;
    final @Nullable String position;
    final long createMillis = System.currentTimeMillis();
    private final long heapBytes;

    // Set once, before the queue hands the entry to the consumer thread.
    long sequence;
    long epoch;
    boolean fatal;

    public PendingEntry(
            Payload payload,
            Envelope envelope,
            @Nullable Throwable error,
            @Nullable String field,
            @Nullable String stage,
            @Nullable String position) {
        this.payload = payload;
        this.envelope = envelope;
        this.error = error;
        this.field = label(field);
        this.stage = label(stage);
        this.position = label(position);
        this.heapBytes =
                BYTES_PER_ENTRY
                        + payload.heapBytes()
                        + envelope.getSize()
                        + weigh(error)
                        + weigh(this.field)
                        + weigh(this.position);
    }

    /** Gives the entry its place among the subtask's entries and checkpoints. */
    public void place(long sequence, long epoch, boolean fatal) {
        this.sequence = sequence;
        this.epoch = epoch;
        this.fatal = fatal;
    }

    /** What the entry counts for in the queue. */
    public long heapBytes() {
        return heapBytes;
    }

    private static @Nullable String label(@Nullable String text) {
        return text == null ? null : Texts.cut(text, MAX_LABEL_CHARS);
    }

    /** Messages count, because parsers quote their input in them. */
    private static long weigh(@Nullable Throwable error) {
        long bytes = 0;
        Throwable link = error;
        for (int i = 0; link != null && i < MAX_LINKS_WEIGHED; i++, link = link.getCause()) {
            bytes += BYTES_PER_THROWABLE + weigh(EntryAssembler.messageOf(link));
        }
        return bytes;
    }

    private static long weigh(@Nullable String text) {
        return text == null ? 0 : 2L * text.length();
    }
}
