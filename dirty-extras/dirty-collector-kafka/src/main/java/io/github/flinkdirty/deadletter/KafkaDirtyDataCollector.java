package io.github.flinkdirty.deadletter;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.DirtyDataCollector;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.deadletter.internal.KafkaOptions;
import io.github.flinkdirty.entry.DirtyDataEntry;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.jspecify.annotations.Nullable;

/**
 * Appends each entry to a Kafka topic as a dead letter: the original key, value and headers, and
 * more headers that say what went wrong.
 *
 * <pre>
 * dirty-data.output-type: kafka
 * dirty-data.kafka.bootstrap-servers: broker:9092
 * dirty-data.kafka.topic: orders-dirty
 * </pre>
 */
@PublicEvolving
public final class KafkaDirtyDataCollector extends DirtyDataCollector {

    // No type of Kafka appears in this class: every collector on the class path is created, also
    // in a job that has no kafka-clients.
    private @Nullable ProducerSettings settings;
    private @Nullable TopicWriter topic;

    /** For {@link java.util.ServiceLoader}. */
    public KafkaDirtyDataCollector() {}

    @Override
    protected String type() {
        return "kafka";
    }

    @Override
    protected Set<ConfigOption<?>> options() {
        return KafkaOptions.ALL;
    }

    @Override
    protected void init(DirtyConfig config) {
        try {
            settings = new ProducerSettings(config);
        } catch (NoClassDefFoundError e) {
            throw new IllegalConfigurationException(
                    "The collector 'kafka' needs kafka-clients 3.4 or later. Add that dependency,"
                            + " or flink-connector-kafka, which brings it.",
                    e);
        }
    }

    @Override
    protected void open() throws IOException, InterruptedException {
        topic = TopicWriter.open(requireNonNull(settings), getContext().getWriter());
    }

    @Override
    protected void consume(DirtyDataEntry entry) throws IOException, InterruptedException {
        consume(List.of(entry));
    }

    @Override
    protected void consume(List<DirtyDataEntry> batch) throws IOException, InterruptedException {
        requireNonNull(topic).append(batch, this::reject);
    }

    @Override
    protected void close() {
        if (topic != null) {
            topic.close();
            topic = null;
        }
    }
}
