package io.github.flinkdirty.deadletter;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** One producer, which sends records and waits for the broker's answer to each. */
final class Sender implements AutoCloseable {

    private static final long SPLIT_CHECK_MILLIS = 100;

    private final KafkaProducer<byte[], byte[]> producer;

    Sender(Map<String, Object> properties) {
        producer =
                new KafkaProducer<>(
                        properties, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Gives the failure, if there is one. Blocks while the buffer is full. */
    CompletableFuture<Optional<Exception>> send(ProducerRecord<byte[], byte[]> record)
            throws InterruptedException {
        CompletableFuture<Optional<Exception>> answer = new CompletableFuture<>();
        try {
            var unused =
                    producer.send(
                            record, (stored, error) -> answer.complete(Optional.ofNullable(error)));
        } catch (InterruptException e) {
            Thread.interrupted();
            throw new InterruptedException();
        } catch (KafkaException e) {
            answer.complete(Optional.of(e));
        }
        return answer;
    }

    /** Sends a record in a batch of its own, and returns the failure, if there is one. */
    Optional<Exception> sendAlone(ProducerRecord<byte[], byte[]> record)
            throws InterruptedException {
        try {
            return send(record).get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("A failure is given as a value.", e);
        }
    }

    /**
     * Waits for an answer, which the delivery time-out bounds. Gives up if the broker has found a
     * batch too large: the producer may split it into parts of {@code batch.size}, which may be the
     * same batch again, until that time-out.
     */
    boolean await(CompletableFuture<?> answer) throws InterruptedException {
        while (true) {
            try {
                answer.get(SPLIT_CHECK_MILLIS, TimeUnit.MILLISECONDS);
                return true;
            } catch (TimeoutException notYet) {
                if (hasSplitABatch()) {
                    return false;
                }
            } catch (ExecutionException e) {
                throw new IllegalStateException("A failure is given as a value.", e);
            }
        }
    }

    boolean hasSplitABatch() {
        return producer.metrics().entrySet().stream()
                .filter(metric -> metric.getKey().name().equals("batch-split-total"))
                .anyMatch(metric -> ((Number) metric.getValue().metricValue()).longValue() > 0);
    }

    /** Does not wait: a record without an answer is given again, or is logged as not stored. */
    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
