package io.github.flinkdirty.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonGenerator;

/**
 * The baseline: {@code collect} prints the trace and renders the record as JSON on the calling
 * thread, and queues both for a consumer that does nothing.
 */
final class EagerManager implements AutoCloseable {

    private static final JsonFactory JSON = new JsonFactory();

    private final BlockingQueue<String[]> queue = new LinkedBlockingQueue<>(10_000);
    private final AtomicLong unconsumed = new AtomicLong();
    private final Thread consumer = new Thread(this::drain, "eager-consumer");

    EagerManager() {
        consumer.start();
    }

    void collect(byte[] record, Throwable cause, String field)
            throws IOException, InterruptedException {
        unconsumed.incrementAndGet();
        queue.put(new String[] {json(record), trace(cause), field});
    }

    void flush() {
        while (unconsumed.get() > 0) {
            Thread.onSpinWait();
        }
    }

    static String json(byte[] record) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            json.writeString(new String(record, UTF_8));
        }
        return text.toString();
    }

    static String trace(Throwable cause) {
        StringWriter text = new StringWriter();
        cause.printStackTrace(new PrintWriter(text));
        return text.toString();
    }

    @Override
    public void close() {
        consumer.interrupt();
    }

    private void drain() {
        try {
            while (true) {
                queue.take();
                unconsumed.decrementAndGet();
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }
}
