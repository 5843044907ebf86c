package io.github.flinkdirty.deadletter;

import io.github.flinkdirty.deadletter.internal.DeadLetterFormat;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.history.Writer;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;

/** Appends one subtask's entries to the topic, and mends those that the broker refuses. */
final class TopicWriter implements AutoCloseable {

    private final ProducerSettings settings;
    private final Writer writer;
    private final String clientId;
    private final TopicLimits limits;
    private Sender sender;
    private long announcedAt;

    private TopicWriter(ProducerSettings settings, Writer writer)
            throws IOException, InterruptedException {
        this.settings = settings;
        this.writer = writer;
        this.clientId = "flink-dirty-" + writer.getId();
        this.limits = TopicCheck.run(settings, clientId);
        this.sender = connect(settings, clientId, limits);
    }

    /** Returns once the topic has the record of the writer, which proves that it can be written. */
    static TopicWriter open(ProducerSettings settings, Writer writer)
            throws IOException, InterruptedException {
        TopicWriter opened = new TopicWriter(settings, writer);
        try {
            opened.announce();
            return opened;
        } catch (Throwable t) {
            opened.close();
            throw t;
        }
    }

    /** Returns once each entry is either durable or has gone to {@code rejected}. */
    void append(List<DirtyDataEntry> batch, BiConsumer<DirtyDataEntry, Exception> rejected)
            throws IOException, InterruptedException {
        if (System.currentTimeMillis() - announcedAt >= limits.announceMillis()) {
            announce();
        }
        // The broker refuses a whole batch of its own for one record, so each is tried alone.
        List<DirtyDataEntry> left = sendTogether(batch);
        while (!left.isEmpty()) {
            boolean limitsHaveNarrowed = mend(left.get(0), rejected);
            left.remove(0);
            if (limitsHaveNarrowed) {
                left = sendTogether(left);
            }
        }
    }

    @Override
    public void close() {
        sender.close();
    }

    private static Sender connect(ProducerSettings settings, String clientId, TopicLimits limits)
            throws IOException {
        try {
            return new Sender(settings.forProducer(clientId, limits.maxBatchBytes()));
        } catch (KafkaException e) {
            throw Refusals.explain(e, settings);
        }
    }

    private void announce() throws IOException, InterruptedException {
        long now = System.currentTimeMillis();
        Optional<Exception> failure = sender.sendAlone(DeadLetterFormat.of(writer, settings.topic));
        if (failure.isPresent()) {
            throw Refusals.explain(failure.get(), settings);
        }
        announcedAt = now;
    }

    /** Returns the entries that were refused. */
    private List<DirtyDataEntry> sendTogether(List<DirtyDataEntry> entries)
            throws IOException, InterruptedException {
        List<CompletableFuture<Optional<Exception>>> answers = new ArrayList<>(entries.size());
        for (DirtyDataEntry entry : entries) {
            CompletableFuture<Optional<Exception>> answer =
                    sender.send(recordOf(entry, System.currentTimeMillis()));
            // Otherwise each further entry would wait out the same time-out.
            throwIfOutage(answer.getNow(Optional.empty()));
            answers.add(answer);
        }
        boolean answered = true;
        List<DirtyDataEntry> left = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            CompletableFuture<Optional<Exception>> answer = answers.get(i);
            answered = answered && sender.await(answer);
            if (!answer.isDone() || answer.join().isPresent()) {
                throwIfOutage(answer.getNow(Optional.empty()));
                left.add(entries.get(i));
            }
        }
        if (answered && !sender.hasSplitABatch()) {
            return left;
        }
        limits.refusedBatch();
        sender.close();
        sender = connect(settings, clientId, limits);
        return sendTogether(left);
    }

    /** Sends one entry until it fits. Returns whether that has narrowed the limits. */
    private boolean mend(DirtyDataEntry entry, BiConsumer<DirtyDataEntry, Exception> rejected)
            throws IOException, InterruptedException {
        for (boolean narrowed = false; ; narrowed = true) {
            long now = System.currentTimeMillis();
            ProducerRecord<byte[], byte[]> record = recordOf(entry, now);
            Exception error = sender.sendAlone(record).orElse(null);
            if (error == null) {
                return narrowed;
            }
            boolean tooLarge =
                    error instanceof RecordTooLargeException
                            || error instanceof RecordBatchTooLargeException;
            int size = DeadLetterFormat.sizeOf(record);
            if (tooLarge && size <= limits.maxBytes()) {
                limits.refusedSize(size);
            } else if (error instanceof InvalidTimestampException && record.timestamp() != null) {
                limits.refusedAge(now - record.timestamp());
            } else if (tooLarge || error instanceof InvalidRecordException) {
                // The entry is at fault only if the topic still takes something else.
                announce();
                rejected.accept(entry, error);
                return narrowed;
            } else {
                throw Refusals.explain(error, settings);
            }
        }
    }

    private ProducerRecord<byte[], byte[]> recordOf(DirtyDataEntry entry, long now) {
        Long timestamp =
                entry.getEnvelope()
                        .getTimestamp()
                        .filter(original -> limits.keeps(original, now))
                        .map(Instant::toEpochMilli)
                        .orElse(null);
        ProducerRecord<byte[], byte[]> whole =
                DeadLetterFormat.of(entry, settings.topic, timestamp);
        return DeadLetterFormat.sizeOf(whole) <= limits.maxBytes()
                ? whole
                : DeadLetterFormat.of(
                        EntryCutter.cut(entry, limits.cutToBytes()), settings.topic, timestamp);
    }

    private void throwIfOutage(Optional<Exception> failure) throws IOException {
        if (failure.orElse(null) instanceof RetriableException) {
            throw Refusals.explain(failure.get(), settings);
        }
    }
}
